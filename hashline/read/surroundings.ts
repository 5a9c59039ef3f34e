import type { Declaration } from "../hooks.ts";
import { closesBlock, findBlockEnd } from "../text/block_end.ts";
import type { Lines } from "../text/lines.ts";

/** The innermost declaration that holds a line, apart from those that outlines leave out. */
export function findEnclosing(
  declarations: readonly Declaration[],
  line: number,
): Declaration | undefined {
  return declarations.findLast(({ local, commentLine, endLine }) =>
    !local && commentLine <= line && line <= endLine
  );
}

/** Lines in a declaration that is shown whole for the sake of one of them. */
const MAX_WHOLE = 120;
/** Lines on each side of one that is in no such declaration. */
const WINDOW = 20;

/** The first and last line of the declaration around a line or, if that is long, of a window. */
export function findSurroundings(
  declarations: readonly Declaration[],
  line: number,
): [first: number, last: number] {
  const { commentLine = -Infinity, endLine = Infinity } = findEnclosing(declarations, line) ?? {};
  if (endLine - commentLine < MAX_WHOLE) return [commentLine, endLine];
  return [Math.max(1, commentLine, line - WINDOW), Math.min(endLine, line + WINDOW)];
}

/** Lines in a block that is shown whole for the sake of one of them. */
const MAX_BLOCK = 40;
/** Lines on each side of one that is in no such block. */
const NEARBY = 3;

/**
 * The outermost short block around a line or, if it is in none, the lines beside it. Blocks go by
 * indentation alone, so this also finds callbacks, macros and markup, which are no declarations.
 */
export function findBlock(lines: Lines, line: number): [first: number, last: number] {
  for (let first = Math.max(1, line - MAX_BLOCK + 1); first <= line; first++) {
    if (lines.at(first).trim() === "" || closesBlock(lines.at(first))) continue;
    const last = findBlockEnd(lines, first, first + 2 * MAX_BLOCK);
    if (last > first && last >= line && last - first < MAX_BLOCK) return [first, last];
  }
  return [Math.max(1, line - NEARBY), Math.min(lines.count, line + NEARBY)];
}
