/**
 * Where a block of code ends, going by its indentation alone.
 *
 * @module
 */
import type { Lines } from "./lines.ts";

/** A line that closes a block at the depth of its first line. */
const CLOSES = /^\s*([)\]}]|<\/|\{\/|(end|fi|done)\b)/;
/** The end of a line that also opens the next part of the block, as `} else {` does. */
const REOPENS = /[{([:]\s*$/;
/** An opening brace, or a clause of the same statement, at the depth of the first line. */
const CONTINUES = /^\s*(\{|(else|elif|elsif|except|rescue|ensure|finally|where)\b)/;
/** A line whose depth says nothing: a blank one, a directive, a comment or a label. */
const ADRIFT = /^(\s*$|#|\/\/|\s*\w+:\s*$)/;

/** Whether a line closes a block, and so begins none. */
export function closesBlock(line: string): boolean {
  return CLOSES.test(line);
}

/**
 * The last line of the block that `first` opens, or `first` if it opens none. It looks no further
 * than line `limit`.
 */
export function findBlockEnd(lines: Lines, first: number, limit: number = lines.count): number {
  const depth = lines.at(first).search(/\S/);
  const isDirective = lines.at(first).startsWith("#");
  let last = first;
  for (let line = first + 1; line <= Math.min(limit, lines.count); line++) {
    const text = lines.at(line);
    const own = text.search(/\S/);
    if (own > depth || (own === depth && CONTINUES.test(text))) last = line;
    else if (own === depth && CLOSES.test(text)) {
      last = line;
      if (!REOPENS.test(text)) break;
    } else if (isDirective || !ADRIFT.test(text)) break;
  }
  return last;
}
