import { BACKSLASH } from "./characters.ts";

/** The characters that an enclosure can start with. */
export const OPENING_CHARACTERS = "`[{$\"'";

const BACKTICKS = ["`", "``", "```", "````"];
const WORD = /\w/;

/**
 * Follows the code, math, quotes, braces and wiki links of a line. GitHub splits cells at a pipe
 * inside them and other renderers do not, so padding could change what the author wrote.
 */
export class Enclosures {
  readonly #text: string;
  #lineEnd = 0;
  /** Where the latest enclosure ends. */
  #end = 0;
  /** The openers that the rest of the line does not close, so that it is searched once for each. */
  #unclosed: string[] | undefined;

  constructor(text: string) {
    this.#text = text;
  }

  /** Starts a line that ends at `end`. */
  startLine(end: number): void {
    this.#lineEnd = end;
    this.#end = 0;
    this.#unclosed = undefined;
  }

  /** Whether the character at `index` is enclosed, given every opening character before it. */
  covers(index: number): boolean {
    return index < this.#end;
  }

  /** Notes one of the {@linkcode OPENING_CHARACTERS}. They must come in order. */
  readOpening(index: number): void {
    if (this.covers(index)) return;
    const opener = openerAt(this.#text, index);
    if (opener === undefined) return;
    const start = index + opener.length;
    this.#end = start;
    if (this.#unclosed?.includes(opener)) return;
    const closer = opener === "[[" ? "]]" : opener === "{" ? "}" : opener;
    const end = this.#find(closer, start);
    if (end < 0) (this.#unclosed ??= []).push(opener);
    else if (isPair(this.#text, opener, start, end)) this.#end = end + closer.length;
  }

  /** Like `indexOf`, but it stops at the line's end. */
  #find(closer: string, start: number): number {
    const text = this.#text;
    const first = closer.charCodeAt(0);
    for (let index = start; index < this.#lineEnd; index++) {
      if (text.charCodeAt(index) === first && text.startsWith(closer, index)) return index;
    }
    return -1;
  }
}

function openerAt(text: string, index: number): string | undefined {
  const character = text[index];
  if (character === "`") {
    let count = 1;
    while (count < BACKTICKS.length && text[index + count] === "`") count++;
    return BACKTICKS[count - 1];
  }
  if (character === "[") return text[index + 1] === "[" ? "[[" : undefined;
  if (character === "{") return "{";
  if (text.charCodeAt(index - 1) === BACKSLASH || WORD.test(text.charAt(index - 1))) {
    return undefined;
  }
  return text.startsWith("$$", index) ? "$$" : character;
}

/** Two prices are not math, as in `$5 | $6`, and two apostrophes are not quotes. */
function isPair(text: string, opener: string, start: number, end: number): boolean {
  if (opener !== "$" && opener !== '"' && opener !== "'") return true;
  const inside = text.slice(start, end);
  if (opener === "$" && inside !== inside.trim()) return false;
  return !WORD.test(text.charAt(end + 1));
}
