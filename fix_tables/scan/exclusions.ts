/** The parts of a document that are left alone although GFM may see a table in them. */

const YAML_FRONT_MATTER = /---[ \t]*(?=[\r\n])[^]*?[\r\n](?:---|\.\.\.)[ \t]*(?![^\r\n])/y;
const TOML_FRONT_MATTER = /\+\+\+[ \t]*(?=[\r\n])[^]*?[\r\n]\+\+\+[ \t]*(?![^\r\n])/y;
const MATH_OPENER = /^\$\$[ \t]*$/;
const MATH_CLOSER = /[\r\n][ \t>]*\$\$[ \t]*(?![^\r\n])/g;
const IGNORE_COMMENT =
  /^<!--[ \t]*(prettier|deno-fmt|dprint|markdown-table-prettify)-ignore(-start|-end)?[ \t]*-->/;

/** Where the front matter at `start` ends, or -1 if there is none or it is never closed. */
export function findFrontMatterEnd(text: string, start: number): number {
  for (const pattern of [YAML_FRONT_MATTER, TOML_FRONT_MATTER]) {
    pattern.lastIndex = start;
    if (pattern.test(text)) return pattern.lastIndex;
  }
  return -1;
}

/** Follows a document's math blocks and other formatters' ignore comments. */
export class Exclusions {
  readonly #text: string;
  readonly #openRanges = new Set<string>();
  #ignoresNextBlock = false;
  #mathEnd = 0;
  #mayHaveMathCloser = true;

  constructor(text: string) {
    this.#text = text;
  }

  /** Whether a comment has asked to leave the next block alone. */
  get ignoresNextBlock(): boolean {
    return this.#ignoresNextBlock;
  }

  /** Notes a line of an HTML block. */
  readHtml(line: string): void {
    const [, formatter, suffix] = IGNORE_COMMENT.exec(line) ?? [];
    if (suffix === "-start") this.#openRanges.add(formatter);
    else if (suffix === "-end") this.#openRanges.delete(formatter);
    if (line !== "") this.#ignoresNextBlock = formatter !== undefined && suffix === undefined;
  }

  /** Notes a paragraph's first line. */
  readParagraphStart(start: number, end: number): void {
    if (this.#text[start] !== "$" || start < this.#mathEnd || !this.#mayHaveMathCloser) return;
    if (!MATH_OPENER.test(this.#text.slice(start, end))) return;
    MATH_CLOSER.lastIndex = end;
    this.#mayHaveMathCloser = MATH_CLOSER.test(this.#text);
    this.#mathEnd = MATH_CLOSER.lastIndex;
  }

  /** Notes that a block starts, and returns whether a comment asked to leave that block alone. */
  startBlock(): boolean {
    const isIgnored = this.#ignoresNextBlock;
    this.#ignoresNextBlock = false;
    return isIgnored;
  }

  /** Whether `offset`, in the current line, is in math or in an ignored range. */
  covers(offset: number): boolean {
    return offset < this.#mathEnd || this.#openRanges.size > 0;
  }
}
