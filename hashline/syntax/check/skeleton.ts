/**
 * Thins code down to what a change needs around it: the statements beside it, and the header and
 * last statement of each block that holds those. With `d()` changed, the lines marked `-` go:
 *
 * ```text
 *   function run() {
 * -   setUp();
 *     if (ready) {
 * -     a();
 *       b();
 *     } else {
 *       c();
 *       d();
 *     }
 * -   e();
 *     return;
 *   }
 * ```
 *
 * It goes by layout alone. A wrong guess gives a text that does not parse.
 *
 * @module
 */
import type { Lines } from "../../text/lines.ts";
import { findRows, type LineSpan, type Row } from "./rows.ts";

interface MarkedRow extends Row {
  isTouched?: boolean;
  isKept?: boolean;
}

/** An operator, a brace, a clause, or the `while (a);` that ends a `do`. */
const CARRIES_ON = new RegExp(
  "^\\s*([-+%&|^<>=?:.,{}]|\\* |while\\b.*\\);$|" +
    "(else|elif|elsif|except|finally|catch|rescue|ensure|end|where)\\b)",
);
const IS_UNFINISHED = /([-+*%&|=?\\]|=>)\s*$/;

/** The parts of `span` to keep for the `changes` in it, which are in order. */
export function findSkeleton(
  lines: Lines,
  span: LineSpan,
  changes: readonly LineSpan[],
): LineSpan[] {
  const rows: MarkedRow[] = findRows(lines, span);
  let at = 0;
  for (const [first, past] of changes) {
    // A change touches its own rows, and one on either side.
    while (at + 1 < rows.length && rows[at + 1].line < first) at++;
    for (let row = at; row < rows.length; row++) {
      rows[row].isTouched = true;
      if (rows[row].line >= past) break;
    }
  }
  keepStatements(lines, rows, 0, rows.length);

  const kept: LineSpan[] = [[span[0], rows[0]?.line ?? span[1]]];
  rows.forEach(({ line, isKept }, index) => {
    if (isKept) kept.push([line, rows[index + 1]?.line ?? span[1]]);
  });
  return kept;
}

/** Of the statements in some rows, keeps those that are touched, and the last. */
function keepStatements(lines: Lines, rows: MarkedRow[], first: number, past: number): void {
  const beginsStatement = (at: number) =>
    rows[at].level <= rows[first].level && !CARRIES_ON.test(lines.at(rows[at].line)) &&
    !IS_UNFINISHED.test(lines.at(rows[at].line - 1).slice(-10));
  for (let at = first; at < past; at++) {
    if (!rows[at].isTouched && at < past - 1) continue;
    let start = at;
    while (start > first && !beginsStatement(start)) start--;
    while (at + 1 < past && !beginsStatement(at + 1)) at++;
    keepStatement(lines, rows, start, at + 1);
  }
}

/** Keeps a statement's own rows, such as `if (a) {`, `} else {` and `}`, and thins those between. */
function keepStatement(lines: Lines, rows: MarkedRow[], first: number, past: number): void {
  for (let at = first; at < past;) {
    const { level } = rows[at];
    rows[at++].isKept = true;
    const inner = at;
    while (at < past && rows[at].level > level) at++;
    keepStatements(lines, rows, inner, at);
  }
}
