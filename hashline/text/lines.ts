const LINE_FEED = 10;
const CARRIAGE_RETURN = 13;

/**
 * A text seen as lines, numbered from 1, without splitting it.
 *
 * A line ends in LF or CRLF. A lone CR is content, as it is to ripgrep and git.
 */
export class Lines {
  /** The text, endings included. */
  readonly text: string;
  #starts: Uint32Array | undefined;

  /** Wraps a text. `starts`, when known, saves scanning it. */
  constructor(text: string, starts?: Uint32Array) {
    this.text = text;
    this.#starts = starts;
  }

  /** The offset of every line, then the text's length. */
  get starts(): Uint32Array {
    return this.#starts ??= findStarts(this.text);
  }

  /** The number of lines. An empty text has none, and a final ending opens no further one. */
  get count(): number {
    return this.starts.length - 1;
  }

  /** Whether there are more lines than `limit`, found without indexing those past it. */
  exceeds(limit: number): boolean {
    const starts = this.#starts ?? findStarts(this.text, limit + 1);
    if (starts.length - 1 > limit) return true;
    this.#starts = starts;
    return false;
  }

  /** The offset at which a line begins; for `count + 1`, the text's length. */
  start(line: number): number {
    return this.starts[line - 1];
  }

  /** The offset at which a line's content stops and its ending begins. */
  end(line: number): number {
    const next = this.starts[line];
    if (this.text.charCodeAt(next - 1) !== LINE_FEED) return next;
    return next - (this.text.charCodeAt(next - 2) === CARRIAGE_RETURN ? 2 : 1);
  }

  /** A line's content. */
  at(line: number): string {
    return this.text.slice(this.start(line), this.end(line));
  }

  /** The text of `count` lines from `first` on, with their endings. */
  span(first: number, count: number): string {
    return this.text.slice(this.start(first), this.start(first + count));
  }

  /** The contents of `count` lines from `first` on; by default, of all. */
  slice(first = 1, count: number = this.count - first + 1): string[] {
    const lines = new Array<string>(count);
    for (let index = 0; index < count; index++) lines[index] = this.at(first + index);
    return lines;
  }

  /** The lines at whose start a sticky pattern matches. No line is copied to find them. */
  matching(pattern: RegExp): number[] {
    const { text, starts, count } = this;
    const lines: number[] = [];
    for (let index = 0; index < count; index++) {
      pattern.lastIndex = starts[index];
      if (pattern.test(text)) lines.push(index + 1);
    }
    return lines;
  }

  /** The ending for a new line at this place: the line's own, else the one before, else LF. */
  ending(line: number): string {
    for (let at = Math.min(line, this.count); at >= 1; at--) {
      const ending = this.text.slice(this.end(at), this.starts[at]);
      if (ending) return ending;
    }
    return "\n";
  }

  /** Whether the last line lacks an ending. */
  get unterminated(): boolean {
    return this.text !== "" && this.text.charCodeAt(this.text.length - 1) !== LINE_FEED;
  }

  /** The line that holds an offset. The end of a terminated text is on line `count + 1`. */
  lineAt(offset: number): number {
    const { starts } = this;
    let low = 1;
    let high = this.unterminated ? starts.length - 1 : starts.length;
    while (low < high) {
      const middle = (low + high + 1) >>> 1;
      if (starts[middle - 1] <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }
}

function findStarts(text: string, maxLines = Infinity): Uint32Array {
  let starts = new Uint32Array(16 + (text.length >>> 5));
  let count = 1;
  for (let at = 0; at < text.length && count <= maxLines;) {
    at = text.indexOf("\n", at) + 1 || text.length;
    if (count === starts.length) {
      const larger = new Uint32Array(count * 2);
      larger.set(starts);
      starts = larger;
    }
    starts[count++] = at;
  }
  return starts.slice(0, count);
}
