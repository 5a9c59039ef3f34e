import { Lines } from "../text/lines.ts";

/** A part of a text, by UTF-16 offsets. */
export interface Stretch {
  readonly start: number;
  readonly end: number;
}

/** Returns a function from an offset in `text` to its line number. It indexes on first use. */
export function lineFinder(text: string): (offset: number) => number {
  const lines = new Lines(text);
  return (offset) => lines.lineAt(offset);
}

/** Where the line that holds `offset` starts. */
export function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
}

/** The spaces and tabs at `offset`. */
export function blanksAt(text: string, offset: number): string {
  let end = offset;
  while (text[end] === " " || text[end] === "\t") end++;
  return text.slice(offset, end);
}

/** Whether only indentation comes before `offset` on its line. */
export function beginsLine(text: string, offset: number): boolean {
  while (text[offset - 1] === " " || text[offset - 1] === "\t") offset--;
  return offset === 0 || text[offset - 1] === "\n";
}

/** Whether only spaces come after `offset` on its line. */
export function endsLine(text: string, offset: number): boolean {
  const next = text[offset + blanksAt(text, offset).length];
  return next === undefined || next === "\n" || next === "\r";
}

/** The lengths of the longest start, and then the longest end, that two texts share. */
export function sharedEnds(a: string, b: string): { head: number; tail: number } {
  const limit = Math.min(a.length, b.length);
  let head = 0;
  while (head < limit && a.charCodeAt(head) === b.charCodeAt(head)) head++;
  let tail = 0;
  while (
    tail < limit - head && a.charCodeAt(a.length - 1 - tail) === b.charCodeAt(b.length - 1 - tail)
  ) tail++;
  return { head, tail };
}
