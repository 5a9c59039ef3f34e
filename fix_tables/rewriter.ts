/** Small pieces are joined at about this length, because each costs far more than its text. */
const CHUNK_LENGTH = 1 << 15;

/** Copies a text from start to end, with some stretches replaced. */
export class Rewriter {
  /** How many lines have had something replaced by a different text. */
  changedLines = 0;
  readonly #text: string;
  readonly #write: (chunk: string) => void;
  /** Where the text that has not been copied yet starts. */
  #copied = 0;
  #chunk = "";
  #hasLineChanged = false;

  /** @param write Receives the result in order. It is never called if nothing changes. */
  constructor(text: string, write: (chunk: string) => void) {
    this.#text = text;
    this.#write = write;
  }

  /** Replaces a stretch of the current line, which must not start before the last one's end. */
  replace(start: number, end: number, replacement: string): void {
    const text = this.#text;
    if (replacement.length === end - start && replacement === text.slice(start, end)) return;
    const kept = text.slice(this.#copied, start);
    if (this.#chunk.length < CHUNK_LENGTH) {
      this.#chunk = this.#chunk + kept + replacement;
    } else {
      // Adding strings only links them. Joining copies them into one, and frees the pieces.
      this.#write([this.#chunk, kept, replacement].join(""));
      this.#chunk = "";
    }
    this.#copied = end;
    this.#hasLineChanged = true;
  }

  /** Notes that the current line has no more to replace. */
  endLine(): void {
    if (this.#hasLineChanged) this.changedLines++;
    this.#hasLineChanged = false;
  }

  /** Writes the rest of the text. */
  finish(): void {
    if (this.changedLines > 0) this.#write(this.#chunk + this.#text.slice(this.#copied));
  }
}
