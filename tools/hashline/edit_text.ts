/**
 * The text that the model reads from `edit` and `write`. It does not repeat what the model wrote.
 *
 * @module
 */
import { formatRows } from "../../hashline/anchors/format_rows.ts";
import type { RowSettings } from "../../hashline/settings.ts";
import { count, joinLines } from "../text.ts";
import { describeChange, describeOldLines, formatChangedFiles } from "./change_text.ts";
import type { ChangedFile, ChangeResult, DiffHunk, Hunk } from "./values.ts";

/** Characters quoted of a line that was replaced: enough to tell it from its neighbours. */
const QUOTED_CHARACTERS = 24;

/**
 * For each change, how the old lines began and the markers at the ends of the new ones:
 * `a.ts: replaced 2-3 "const total = items…" by yin:2-axe; inserted bio:9`.
 */
export function formatEdit(result: ChangeResult, settings: RowSettings): string {
  // Lines that left one place may have arrived at another.
  const verb = result.files.some(({ movedLines }) => movedLines) ? "took out" : "deleted";
  return formatChangedFiles(result, settings, (file) => {
    // old_string can change a part of a line whose rest the model has not seen.
    const rows = settings.contextLines > 0
      ? file.rows
      : file.rows.filter(({ line, clipped }) => !clipped && file.unseenLines?.includes(line));
    return joinLines(
      describeChange(file, () => describeStretches(file, verb)),
      formatRows(rows, settings),
    );
  });
}

/** One line for a file that was written whole. */
export function formatWrite(result: ChangeResult, settings: RowSettings): string {
  return formatChangedFiles(result, settings, (file) =>
    joinLines(
      `${file.created ? "created" : "overwritten"}, ${count(file.totalLines, "line")}`,
      settings.contextLines > 0 && formatRows(file.rows, settings),
    ));
}

function describeStretches({ hunks, rows, diff }: ChangedFile, verbOfRemoval: string): string[] {
  const anchors = new Map(rows.map(({ line, anchor }) => [line, anchor]));
  const removed = indexRemovedLines(diff);
  return hunks.map((hunk) => {
    if (hunk.oldCount === 0) return `inserted ${describeNewLines(hunk, anchors)}`;
    const text = firstWithText(removed, hunk);
    const old = describeOldLines(hunk) + (text === undefined ? "" : ` ${quoteStart(text)}`);
    const moved = hunk.movedOut ? ` (${hunk.movedOut} moved out)` : "";
    return hunk.newCount
      ? `replaced ${old}${moved} by ${describeNewLines(hunk, anchors)}`
      : `${verbOfRemoval} ${old}`;
  });
}

/** `yin:2-axe`, which also names the range in an edit; only numbers if the rows did not fit. */
function describeNewLines(
  { newLine, newCount }: Hunk,
  anchors: ReadonlyMap<number, string | undefined>,
): string {
  const last = newLine + newCount - 1;
  const first = anchors.has(newLine) ? `${anchors.get(newLine)}:${newLine}` : `${newLine}`;
  return newCount === 1 ? first : `${first}-${anchors.get(last) ?? last}`;
}

/** The text of each removed line, by the number that it had. */
function indexRemovedLines(diff: readonly DiffHunk[]): Map<number, string> {
  const removed = new Map<number, string>();
  for (const { oldLine, lines } of diff) {
    for (const [at, line] of lines.filter((each) => /^[ -]/.test(each)).entries()) {
      if (line.startsWith("-")) removed.set(oldLine + at, line.slice(1));
    }
  }
  return removed;
}

/** The first replaced line that is not blank, as a blank one would not show a slip. */
function firstWithText(
  removed: ReadonlyMap<number, string>,
  { oldLine, oldCount }: Hunk,
): string | undefined {
  let line = oldLine;
  while (line < oldLine + oldCount - 1 && removed.get(line)?.trim() === "") line++;
  return removed.get(line);
}

function quoteStart(line: string): string {
  const characters = [...line.trim()];
  if (characters.length <= QUOTED_CHARACTERS) return `"${characters.join("")}"`;
  const start = characters.slice(0, QUOTED_CHARACTERS).join("");
  // Half a word costs as many tokens as a whole one.
  return `"${start.replace(/(?<=.{12})\W+\w*$/, "")}…"`;
}
