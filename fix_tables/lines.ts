import { GREATER_THAN, isPadding, LINE_FEED } from "./characters.ts";

/** Steps forward through a text's lines, which may end in LF, CRLF or CR, without copying them. */
export class Lines {
  /** Where the current line starts. */
  start = 0;
  /** Where it ends, before its line ending. */
  end = 0;
  /** The whole text. */
  readonly text: string;
  #next = 0;
  // Each is searched for again only once passed, so a kind that is absent costs one search.
  #lineFeed = -1;
  #carriageReturn = -1;

  constructor(text: string) {
    this.text = text;
  }

  /** Makes the next line start at `offset`. */
  seek(offset: number): void {
    if (offset < this.start) this.#lineFeed = this.#carriageReturn = -1;
    this.#next = offset;
  }

  /** Moves to the next line, or returns false if there is none. */
  advance(): boolean {
    const text = this.text;
    const start = this.#next;
    if (start >= text.length) return false;
    if (this.#lineFeed < start) this.#lineFeed = this.#find("\n", start);
    if (this.#carriageReturn < start) this.#carriageReturn = this.#find("\r", start);
    const end = Math.min(this.#lineFeed, this.#carriageReturn);
    const isPair = end < this.#lineFeed && text.charCodeAt(end + 1) === LINE_FEED;
    this.start = start;
    this.end = end;
    this.#next = end + (isPair ? 2 : 1);
    return true;
  }

  /** Where the current line's indentation and quote marks end. */
  afterPrefix(): number {
    let index = this.start;
    for (; index < this.end; index++) {
      const code = this.text.charCodeAt(index);
      if (!isPadding(code) && code !== GREATER_THAN) break;
    }
    return index;
  }

  #find(character: string, from: number): number {
    const index = this.text.indexOf(character, from);
    return index < 0 ? this.text.length : index;
  }
}
