import { SPACE, TAB } from "../characters.ts";

/** A place in one line, in columns as well as characters, since a tab can be consumed in part. */
export class Cursor {
  /** The whole document. */
  readonly text: string;
  /** Where the line starts. */
  start = 0;
  /** Where the line ends, before its line ending. */
  end = 0;
  /** The next character that is not a space or a tab, or the line's end. */
  index = 0;
  /** The columns of unconsumed indentation before `index`. */
  indent = 0;
  #column = 0;

  constructor(text: string) {
    this.text = text;
  }

  /** Whether nothing visible is left. */
  get isBlank(): boolean {
    return this.index === this.end;
  }

  /** What is left, from its first visible character. */
  get rest(): string {
    return this.text.slice(this.index, this.end);
  }

  /** Moves to the start of a line. */
  reset(start: number, end: number): void {
    this.start = this.index = start;
    this.end = end;
    this.#column = 0;
    this.take(0);
  }

  /** Consumes the indentation and a marker of `length` characters. */
  take(length: number): void {
    const from = this.#column + length;
    let column = from;
    let index = this.index + length;
    for (; index < this.end; index++) {
      const code = this.text.charCodeAt(index);
      if (code === SPACE) column++;
      else if (code === TAB) column += 4 - column % 4;
      else break;
    }
    this.index = index;
    this.indent = column - from;
    this.#column = column;
  }

  /** Consumes a marker of `length` characters and one column after it, if there is one. */
  takeWithSpace(length: number): void {
    this.take(length);
    if (this.indent > 0) this.indent--;
  }
}
