/** A line's last pipe, and under it a line with only what a quoted delimiter row can have. */
const TABLE_START = /\|[^|\r\n]*(?:\r\n?|\n)[ \t>|:]*-[-:| \t]*(?![^\r\n])/g;

/**
 * Finds the next place where a table may start. It misses none and is far quicker than following
 * the blocks, but it also stops at tables in code, and at other lines that only look like one.
 *
 * It looks only at ASCII, so UTF-8 that was read as Latin-1 has such a place if the real text does.
 *
 * @returns Where the supposed delimiter row ends, or -1 if no header is at or after `from`.
 */
export function findPossibleTable(text: string, from = 0): number {
  TABLE_START.lastIndex = from;
  return TABLE_START.test(text) ? TABLE_START.lastIndex : -1;
}
