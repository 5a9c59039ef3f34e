import type { Declaration } from "../hooks.ts";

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
