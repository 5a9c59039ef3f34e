/**
 * Counts the tokens that a model writes for real commits which move or re-indent code.
 *
 * @module
 */
import { type Edit, Refusal, Workspace } from "../../hashline/mod.ts";
import { stringFinder, Syntax } from "../../hashline/syntax/mod.ts";
import { memoryFiles } from "../../hashline/testing/memory_files.ts";
import { commonLines } from "../../hashline/text/diff.ts";
import { indentUnit } from "../../hashline/text/indentation.ts";
import { hunksBetween } from "../../hashline/text/runs.ts";
import { type Commit, type Corpus, type FileChange, splitLines } from "../commits.ts";
import { toApplyPatch } from "../edit_forms.ts";
import { printTable } from "../report.ts";
import { byAnchor, readAnchors } from "./honest.ts";

/** Fewer lines in a row are retyped. */
const SHORTEST_BLOCK = 3;
/** A commit counts if it moves or re-indents this many lines, whatever else it does. */
const ENOUGH_LINES = 10;

/** A file of a commit, as lines. */
interface Side {
  path: string;
  old: string[];
  fresh: string[];
  anchors: string[];
  /** The width of one level of indentation. */
  unit: number;
  /** The old lines that are removed and not yet known to have moved. */
  loose: Set<number>;
}

/** Prints our tokens beside those of `apply_patch`, for each project and for all. */
export async function compareMoves(
  corpora: Corpus[],
  count: (text: string) => number,
): Promise<void> {
  const syntax = new Syntax();
  const blank = (project: string) => ({ project, commits: 0, retyped: 0, edit: 0, apply_patch: 0 });
  const rows = corpora.map(({ name }) => blank(name));
  const total = blank("All");
  for (const [index, { commits }] of corpora.entries()) {
    for (const commit of commits) {
      const call = await findCall(commit, syntax);
      if (!call) continue;
      for (const row of [rows[index], total]) {
        row.commits++;
        row.retyped += Number(call.isRetyped);
        row.edit += count(JSON.stringify({ edits: call.edits }));
        row.apply_patch += count(toPatch(commit.files));
      }
    }
  }
  await syntax.close();
  printTable(
    "Tokens written for commits that move or re-indent",
    [...rows, total].map(({ project, commits, edit, apply_patch }) => ({
      "Project": project,
      "Commits": commits,
      "`edit`": edit.toLocaleString("en"),
      "`apply_patch`": apply_patch.toLocaleString("en"),
      "Ratio": (edit / apply_patch).toFixed(2),
    })),
  );
  console.log(`\n${total.retyped} commits count as retyped.`);
}

/** The items that give exactly the commit. Where moving and indenting do not, it is retyped. */
async function findCall({ files }: Commit, syntax: Syntax) {
  const texts = new Map(files.flatMap(({ path, before }) => before ? [[path, before]] : []));
  const workspace = new Workspace({
    files: memoryFiles(texts),
    stringFinder: stringFinder(syntax),
  });
  const sides: Side[] = [];
  for (const { path, before, after } of files) {
    sides.push({
      path,
      old: before ? splitLines(before) : [],
      fresh: splitLines(after),
      anchors: before ? await readAnchors(workspace, path) : [],
      unit: indentUnit(before ?? after)?.length ?? 2,
      loose: new Set(),
    });
  }
  const { edits, reused } = restructure(sides);
  if (reused < ENOUGH_LINES) return undefined;
  await workspace.edit(undefined, edits).catch((error) => {
    if (!(error instanceof Refusal)) throw error;
  });
  if (files.every(({ path, after }) => texts.get(path) === after)) {
    return { edits, isRetyped: false };
  }
  const retyped = files.flatMap(({ path, before, after, hunks }, index): Edit[] =>
    before
      ? hunks.map((hunk) => byAnchor(hunk, sides[index].anchors))
      : [{ op: "append", file_path: path, lines: after }]
  );
  return { edits: retyped, isRetyped: true };
}

/** Diffs without regard to indentation, then looks among the removed lines for the added ones. */
function restructure(sides: Side[]): { edits: Edit[]; reused: number } {
  const edits: Edit[] = [];
  let reused = 0;
  const trim = (lines: string[]) => lines.map((line) => line.trimStart());
  const diffs = sides.map((side) => {
    const runs = commonLines(trim(side.old), trim(side.fresh));
    const hunks = hunksBetween(runs, side.old.length, side.fresh.length);
    for (const { oldLine, oldCount } of hunks) {
      for (let at = 0; at < oldCount; at++) side.loose.add(oldLine + at);
    }
    return { side, runs, hunks };
  });

  const tails: [side: Side, first: number, next: number, added: string[]][] = [];
  for (const { side, runs, hunks } of diffs) {
    for (const [from, to, length] of runs) {
      for (let at = 0; at < length;) {
        const { count, indent } = matchBlock(side, from + at, side, to + at, length - at);
        const added = side.fresh.slice(to + at - 1, to + at - 1 + Math.max(count, 1));
        if (indent && count >= SHORTEST_BLOCK) {
          edits.push({ op: "indent", ...range(side, from + at, count), indent });
          reused += count;
        } else if (indent || !count) {
          edits.push(byAnchor({ first: from + at, removed: added.length, added }, side.anchors));
        }
        at += added.length;
      }
    }
    for (const { oldLine, oldCount, newLine, newCount } of hunks) {
      let added: string[] = [];
      for (let at = 0; at < newCount;) {
        const block = findMoved(sides, side, newLine + at, newCount - at);
        if (!block) {
          added.push(side.fresh[newLine - 1 + at++]);
          continue;
        }
        if (added.length) edits.push(insertion(side, oldLine, added));
        added = [];
        const { source, first, count, indent } = block;
        const place = !side.old.length
          ? { to: side.path }
          : oldLine > 1
          ? { after: side.anchors[oldLine - 1] }
          : { before: side.anchors[1] };
        edits.push({
          op: "move",
          ...range(source, first, count),
          ...place,
          ...indent && { indent },
        });
        for (let line = first; line < first + count; line++) source.loose.delete(line);
        [at, reused] = [at + count, reused + count];
      }
      tails.push([side, oldLine, oldLine + oldCount, added]);
    }
  }

  // What is still loose is replaced by the hunk's last new lines, or deleted.
  for (let [side, first, next, added] of tails) {
    for (let line = first; line < next; line++) {
      let removed = 0;
      while (line + removed < next && side.loose.has(line + removed)) removed++;
      if (!removed) continue;
      edits.push(byAnchor({ first: line, removed, added }, side.anchors));
      [line, added] = [line + removed, []];
    }
    if (added.length) edits.push(insertion(side, first, added));
  }
  return { edits, reused };
}

function range({ anchors }: Side, first: number, count: number) {
  return { anchor: anchors[first], end: anchors[first + count - 1] };
}

function insertion(side: Side, first: number, added: string[]): Edit {
  return side.old.length
    ? byAnchor({ first, removed: 0, added }, side.anchors)
    : { op: "append", file_path: side.path, lines: added.join("\n") };
}

/** The longest block of loose lines that the new lines from `line` on repeat. */
function findMoved(sides: Side[], side: Side, line: number, most: number) {
  const blocks = sides.flatMap((source) =>
    [...source.loose].map((first) => {
      let room = 0;
      while (room < most && source.loose.has(first + room)) room++;
      return { source, first, ...matchBlock(source, first, side, line, room) };
    })
  );
  return blocks.filter(({ count }) => count >= SHORTEST_BLOCK).sort((a, b) => b.count - a.count)[0];
}

/** How many old lines in a row equal the new ones, but for one change of indentation by whole levels. */
function matchBlock(source: Side, from: number, side: Side, to: number, most: number) {
  let indent: number | undefined;
  let count = 0;
  for (; count < most; count++) {
    const [old, fresh] = [source.old[from + count - 1], side.fresh[to + count - 1]];
    if (old === fresh && old.trim() === "") continue;
    const levels = (fresh.length - old.length) / source.unit;
    if (old.trimStart() !== fresh.trimStart() || !old.trim() || !Number.isInteger(levels)) break;
    if (levels !== (indent ??= levels)) break;
  }
  return { count, indent };
}

function toPatch(files: FileChange[]): string {
  const sections = files.map(({ path, before, after, hunks }) =>
    before
      ? `*** Update File: ${path}\n${toApplyPatch(splitLines(before), hunks)}`
      : `*** Add File: ${path}\n${splitLines(after).map((line) => `+${line}`).join("\n")}`
  );
  return ["*** Begin Patch", ...sections, "*** End Patch"].join("\n");
}
