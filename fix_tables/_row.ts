import { BACKSLASH, isPadding, LEFT_BRACE, PIPE } from "./_characters.ts";
import { displayWidth } from "./display_width.ts";

const DELIMITER_CELL = /^:?-+:?$/;

/** The cells of one line, as offsets into the document. One instance is reused for every line. */
export class Row {
  /** How many cells the line has. A lone pipe has none. */
  count = 0;
  /** Whether it has an outer or a splitting pipe. */
  hasPipe = false;
  /** Whether it starts with `{%`, `{{` or `{:`, as Liquid, Hugo and kramdown lines do. */
  isTemplateTag = false;
  readonly #text: string;
  readonly #starts: number[] = [];
  readonly #ends: number[] = [];
  readonly #isAscii: boolean[] = [];

  constructor(text: string) {
    this.#text = text;
  }

  /** Reads the line whose first visible character is at `start`. */
  split(start: number, end: number): this {
    const text = this.#text;
    while (isPadding(text.charCodeAt(end - 1))) end--;
    const first = text.charCodeAt(start);
    this.count = 0;
    this.hasPipe = first === PIPE;
    this.isTemplateTag = first === LEFT_BRACE && /^\{[%{:]/.test(text.slice(start, end));

    let cellStart = this.hasPipe ? start + 1 : start;
    let bits = 0;
    for (let index = cellStart; index < end; index++) {
      const code = text.charCodeAt(index);
      bits |= code;
      // As on GitHub, any backslash escapes the pipe after it, even one that is itself escaped.
      if (code !== PIPE || text.charCodeAt(index - 1) === BACKSLASH) continue;
      this.#add(cellStart, index, bits);
      this.hasPipe = true;
      cellStart = index + 1;
      bits = 0;
    }
    if (cellStart < end) this.#add(cellStart, end, bits);
    return this;
  }

  /** A cell's text without its padding. */
  cell(index: number): string {
    return this.#text.slice(this.#starts[index], this.#ends[index]);
  }

  /** A cell's display width. */
  width(index: number): number {
    return this.#isAscii[index]
      ? this.#ends[index] - this.#starts[index]
      : displayWidth(this.cell(index));
  }

  /** Whether the line is a delimiter row. */
  isDelimiter(): boolean {
    for (let index = 0; index < this.count; index++) {
      if (!DELIMITER_CELL.test(this.cell(index))) return false;
    }
    return this.count > 0;
  }

  #add(start: number, end: number, bits: number): void {
    const text = this.#text;
    while (start < end && isPadding(text.charCodeAt(start))) start++;
    while (start < end && isPadding(text.charCodeAt(end - 1))) end--;
    this.#starts[this.count] = start;
    this.#ends[this.count] = end;
    this.#isAscii[this.count++] = bits < 0x80;
  }
}
