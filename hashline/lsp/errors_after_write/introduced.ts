import type { Diagnostic } from "vscode-languageserver-protocol";
import type { Hunk } from "../../results.ts";
import { diffLines } from "../../text/diff.ts";
import { groupBy } from "../../group_by.ts";
import { describe } from "../server/diagnostics.ts";
import { rowFinder } from "../server/positions.ts";

/** A diagnostic on a row. */
export interface LineError {
  /** From 1. */
  line: number;
  /** The message, with its code. */
  message: string;
}

/** A text and its errors. */
export interface FileErrors {
  text: string;
  errors: readonly LineError[];
}

/** Puts diagnostics on the rows of the text that they were computed for, in order. */
export function toLineErrors(
  items: readonly Diagnostic[],
  text: string,
  breaks: RegExp,
): LineError[] {
  if (items.length === 0) return [];
  const rowOf = rowFinder(text, breaks);
  return items.map((item) => ({ line: rowOf(item.range.start), message: describe(item) }))
    .sort((a, b) => a.line - b.line);
}

/**
 * The errors of the later text that the earlier one did not have.
 *
 * An error is old if the same message stood on the same line, in the stretch that the line
 * replaced, or on an equal line that has moved. Each old error accounts for one new one.
 */
export function introduced(
  before: FileErrors,
  after: FileErrors,
): LineError[] {
  if (before.errors.length === 0) return [...after.errors];
  const [old, fresh] = [before.text.split(/\r?\n/), after.text.split(/\r?\n/)];
  const hunks = diffLines(old, fresh);
  const byPosition = cancelOut(
    { gone: before.errors, come: after.errors },
    (line) => positionOf(hunks, "old", line),
    (line) => positionOf(hunks, "new", line),
  );
  const byText = cancelOut(
    byPosition,
    (line) => old[line - 1]?.trim(),
    (line) => fresh[line - 1]?.trim(),
  );
  return byText.come;
}

/** Pairs old and new errors that have the same message and key, and returns the rest. */
function cancelOut(
  { gone, come }: { gone: readonly LineError[]; come: readonly LineError[] },
  oldKey: (line: number) => string,
  newKey: (line: number) => string,
): { gone: LineError[]; come: LineError[] } {
  const unpaired = groupBy(gone, ({ line, message }) => `${oldKey(line)} ${message}`);
  const added: LineError[] = [];
  for (const error of come) {
    const twin = unpaired.get(`${newKey(error.line)} ${error.message}`)?.pop();
    if (!twin) added.push(error);
  }
  return { gone: [...unpaired.values()].flat(), come: added };
}

/**
 * Names a line alike in both texts: by the hunk that holds it, or else by its earlier number. If
 * one line was added at the top, old line 5 and new line 6 are both "line 5".
 */
function positionOf(hunks: readonly Hunk[], side: "old" | "new", line: number): string {
  const index = lastHunkUpTo(hunks, `${side}Line`, line);
  const hunk = hunks[index];
  if (!hunk) return `line ${line}`;
  const linesPast = line - (hunk[`${side}Line`] + hunk[`${side}Count`]);
  return linesPast < 0 ? `hunk ${index}` : `line ${hunk.oldLine + hunk.oldCount + linesPast}`;
}

/** The index of the last hunk that starts at or before a line, or -1. */
export function lastHunkUpTo(
  hunks: readonly Hunk[],
  side: "oldLine" | "newLine",
  line: number,
): number {
  let [low, high] = [0, hunks.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (hunks[middle][side] <= line) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}
