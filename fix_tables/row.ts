import { BACKSLASH, isPadding, PIPE } from "./characters.ts";

const DELIMITER_CELL = /^:?-+:?$/;

/** One line of a table, split into cells. */
export interface Row {
  /** Each cell's text without its padding. A lone pipe has no cells. */
  cells: string[];
  /** Whether the line has an outer or a splitting pipe. */
  hasPipe: boolean;
}

/** Splits a line that starts at its first visible character. */
export function splitRow(line: string): Row {
  const cells: string[] = [];
  let start = line.charCodeAt(0) === PIPE ? 1 : 0;
  for (let pipe = line.indexOf("|", start); pipe >= 0; pipe = line.indexOf("|", pipe + 1)) {
    // As on GitHub, any backslash escapes the pipe after it, even one that is itself escaped.
    if (line.charCodeAt(pipe - 1) === BACKSLASH) continue;
    cells.push(trim(line, start, pipe));
    start = pipe + 1;
    if (start === line.length) break;
  }
  const last = trim(line, start, line.length);
  if (last !== "") cells.push(last);
  return { cells, hasPipe: start > 0 };
}

/** Whether a row is a delimiter row. */
export function isDelimiter({ cells }: Row): boolean {
  return cells.length > 0 && cells.every((cell) => DELIMITER_CELL.test(cell));
}

function trim(line: string, start: number, end: number): string {
  while (start < end && isPadding(line.charCodeAt(start))) start++;
  while (start < end && isPadding(line.charCodeAt(end - 1))) end--;
  return line.slice(start, end);
}
