/**
 * A Python docstring is a string, but its margin is no part of what it says.
 *
 * @module
 */

import { marginOf } from "./blank_lines.ts";

const OPENING = /^[ \t]*([ru]?)("""|''')/i;
/** The line of a `def` or `class`, or the last of a signature that has several. */
const HEADER = /^\s*(?:(?:async\s+)?def\b|class\b|\).*:)/;
const TAB_WIDTH = 8;

/**
 * Lets the inner lines of docstrings follow their first, where `inspect.cleandoc` then gives the
 * same text.
 *
 * @param before The lines as they were.
 * @param after The same lines, with their code indented anew.
 * @param isInString Whether the line at an index begins inside a string.
 */
export function followDocstrings(
  before: readonly string[],
  after: readonly string[],
  isInString: (index: number) => boolean,
): string[] {
  const lines = [...after];
  for (const [first, opening] of before.entries()) {
    if (isInString(first) || !isInString(first + 1)) continue;
    let last = first + 1;
    while (isInString(last + 1)) last++;
    if (last >= before.length || !isDocstring(before, first, last)) continue;
    const [from, to] = [marginOf(opening), marginOf(after[first])];
    const inner = before.slice(first + 1, last + 1);
    const shifted = inner.map((line) =>
      line && line.startsWith(from) ? to + line.slice(from.length) : line
    );
    if (cleandoc(shifted) !== cleandoc(inner)) continue;
    for (const [index, line] of shifted.entries()) lines[first + 1 + index] = line;
  }
  return lines;
}

function isDocstring(lines: readonly string[], first: number, last: number): boolean {
  const [, prefix, quotes] = OPENING.exec(lines[first]) ?? [];
  const text = lines.slice(first, last + 1).join("\n");
  if (!quotes || text.split(quotes).length !== 3 || !text.trimEnd().endsWith(quotes)) return false;
  // These escapes make or join lines, whose margins would then differ.
  if (prefix.toLowerCase() !== "r" && /\\[nrt\n]/.test(text)) return false;
  const above = lines.slice(0, first).filter((line) => !/^\s*(#|$)/.test(line));
  const header = above.findLast((line) => marginOf(line).length < marginOf(lines[first]).length);
  return !!header && HEADER.test(header) && /:\s*(#.*)?$/.test(above.at(-1)!);
}

/** What `inspect.cleandoc` makes of the lines below a docstring's first. */
function cleandoc(inner: readonly string[]): string {
  const lines = inner.join("\n").trimEnd().slice(0, -3).split("\n").map(expandTabs);
  const margin = lines.filter((line) => line.trim())
    .reduce((least, line) => Math.min(least, marginOf(line).length), Infinity);
  return lines.map((line) => margin === Infinity ? line : line.slice(margin)).join("\n");
}

function expandTabs(line: string): string {
  return line.split("\t").reduce((done, piece) =>
    done + " ".repeat(TAB_WIDTH - done.length % TAB_WIDTH) + piece
  );
}
