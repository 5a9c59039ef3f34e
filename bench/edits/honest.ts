/**
 * Replays real commits as edits, to count how often an honest one is taken for a garbled one.
 *
 * @module
 */
import { type Edit, Refusal, Workspace } from "../../hashline/mod.ts";
import { memoryFiles } from "../../hashline/testing/memory_files.ts";
import { type Corpus, type FileChange, type Hunk, splitLines } from "../commits.ts";
import { printTable } from "../report.ts";

const FORMS = ["anchors", "old_string", "write"] as const;

/** Prints the refusals and warnings for each form, and with `verbose` each one's message. */
export async function replayHonestEdits(corpora: Corpus[], verbose: boolean): Promise<void> {
  const files = corpora.flatMap(({ commits }) => commits).flatMap(({ files }) => files);
  const rows = [];
  for (const form of FORMS) {
    const row = { form, calls: 0, hunks: 0, refused: 0, warned: 0 };
    for (const file of files.filter(({ before }) => form === "write" || before !== undefined)) {
      const outcome = await replay(form, file);
      row.calls++;
      row.hunks += file.hunks.length;
      if (outcome instanceof Refusal) row.refused++;
      else if (outcome.length) row.warned++;
      if (verbose && String(outcome)) console.log(`${form}, ${file.path}: ${outcome}`);
    }
    rows.push({
      Form: form === "anchors" ? "Anchors" : `\`${form}\``,
      Calls: row.calls.toLocaleString("en"),
      Hunks: row.hunks.toLocaleString("en"),
      Refused: row.refused,
      Warned: row.warned,
    });
  }
  printTable("Honest edits", rows);
}

async function replay(form: typeof FORMS[number], file: FileChange): Promise<string[] | Refusal> {
  const { path, before, after, hunks } = file;
  const texts = new Map(before === undefined ? [] : [[path, before]]);
  const workspace = new Workspace({ files: memoryFiles(texts) });
  const anchors = before === undefined ? [] : await readAnchors(workspace, path);
  const edits = form === "anchors"
    ? hunks.map((hunk) => byAnchor(hunk, anchors))
    : hunks.map((hunk) => byText(hunk, splitLines(before ?? ""), anchors));
  try {
    const { notices } =
      await (form === "write" ? workspace.write(path, after) : workspace.edit(path, edits));
    if (texts.get(path) !== after) throw new Error(`${path} differs from its commit (${form})`);
    return notices;
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}

/** Reads a file whole, and gives its anchors by line number. */
export async function readAnchors(workspace: Workspace, path: string): Promise<string[]> {
  const anchors = [""];
  for (let offset: number | undefined = 1; offset;) {
    const page = await workspace.read(path, { offset });
    for (const { anchor, line, clipped } of page.rows) {
      if (clipped) await workspace.read(path, { offset: line, limit: 1 });
      anchors.push(anchor!);
    }
    offset = page.nextOffset;
  }
  return anchors;
}

/** A hunk as the shortest anchored item. */
export function byAnchor({ first, removed, added }: Hunk, anchors: string[]): Edit {
  const [anchor, lines] = [anchors[first], added.join("\n")];
  const end = removed > 1 ? anchors[first + removed - 1] : undefined;
  if (added.length === 0) return { op: "delete", anchor, end };
  if (removed) return `<${anchor}${end ? `-${end}` : ""}>${lines}`;
  return first > 1 ? `<${anchors[first - 1]}+>${lines}` : { op: "insert_before", anchor, lines };
}

/** A hunk as `old_string`, made unique by anchors. An insertion repeats the line above it. */
function byText(hunk: Hunk, before: string[], anchors: string[]): Edit {
  if (!hunk.removed && hunk.first === 1) return byAnchor(hunk, anchors);
  const first = hunk.removed ? hunk.first : hunk.first - 1;
  const old = before.slice(first - 1, hunk.first - 1 + hunk.removed);
  const join = (lines: string[]) => lines.map((line) => `${line}\n`).join("");
  return {
    anchor: anchors[first],
    end: anchors[first + old.length - 1],
    old_string: join(old),
    new_string: join(hunk.removed ? hunk.added : [...old, ...hunk.added]),
  };
}
