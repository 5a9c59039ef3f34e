import { BACKSLASH, FIRST_NOT_ASCII, isPadding, PIPE, skipPadding, SPACE } from "./characters.ts";
import { widthBetween } from "./display_width.ts";
import { Enclosures, OPENING_CHARACTERS } from "./enclosures.ts";

/** For each ASCII character, 1 if it may end a cell or start an enclosure. */
const IS_MARK = new Uint8Array(FIRST_NOT_ASCII);
for (const mark of `|${OPENING_CHARACTERS}`) IS_MARK[mark.charCodeAt(0)] = 1;

/** From this many spaces on, a regular expression passes a run sooner than a loop does. */
const LONG_RUN = 6;
const SPACES = / */y;

/** The numbers that are kept for each cell: its start, its end and its width. */
const FIELDS = 3;

/** One line's cells: those numbered from `first` in {@linkcode Cells}. */
export interface Row {
  first: number;
  /** How many cells it has. A lone pipe has none. */
  count: number;
  /** Whether the line has an outer or a splitting pipe. */
  hasPipe: boolean;
  /** Whether it is split at a pipe inside code, math, quotes, braces or a wiki link. */
  hasEnclosedPipe: boolean;
}

/**
 * Splits lines of a document into cells, which it numbers in order. A cell is kept as numbers: a
 * string or an object for each would cost more than all the rest of aligning.
 */
export class Cells {
  readonly #text: string;
  readonly #enclosures: Enclosures;
  readonly #fields: number[] = [];
  #count = 0;

  constructor(text: string) {
    this.#text = text;
    this.#enclosures = new Enclosures(text);
  }

  /** Where a cell's text starts, after its padding. */
  start(cell: number): number {
    return this.#fields[cell * FIELDS];
  }

  /** Where a cell's text ends, before its padding. */
  end(cell: number): number {
    return this.#fields[cell * FIELDS + 1];
  }

  /** A cell's display width. */
  width(cell: number): number {
    return this.#fields[cell * FIELDS + 2];
  }

  /** The text of each of a row's cells. */
  texts({ first, count }: Row): string[] {
    const texts = [];
    for (let cell = first; cell < first + count; cell++) {
      texts.push(this.#text.slice(this.start(cell), this.end(cell)));
    }
    return texts;
  }

  /** Adds the cells of a line, given from its first visible character up to its line ending. */
  addRow(start: number, end: number): Row {
    const text = this.#text;
    const enclosures = this.#enclosures;
    const first = this.#count;
    let next = text.charCodeAt(start) === PIPE ? start + 1 : start;
    let isAscii = true;
    let hasEnclosedPipe = false;
    // The latest long run of spaces, from its second one. An aligned row is mostly such runs.
    let runStart = -1;
    let runEnd = -1;
    enclosures.startLine(end);
    let index = findMark(text, next, end, isAscii);
    while (index < end) {
      const code = text.charCodeAt(index);
      let after = index + 1;
      if (code >= FIRST_NOT_ASCII) {
        isAscii = false;
      } else if (code === SPACE) {
        runStart = index;
        runEnd = after = skipSpaces(text, index);
      } else if (code !== PIPE) {
        enclosures.readOpening(index);
      } else if (text.charCodeAt(index - 1) !== BACKSLASH) {
        // As on GitHub, any backslash escapes the pipe after it, even one that is itself escaped.
        if (enclosures.covers(index)) hasEnclosedPipe = true;
        this.#add(next, index === runEnd ? runStart : index, isAscii);
        next = after;
        isAscii = true;
      }
      index = findMark(text, after, end, isAscii);
    }
    // What follows the last pipe is a cell only if it holds more than padding.
    if (skipPadding(text, next, end) < end) this.#add(next, end, isAscii);
    return { first, count: this.#count - first, hasPipe: next > start, hasEnclosedPipe };
  }

  /** Forgets every cell. */
  clear(): void {
    this.#count = 0;
  }

  #add(start: number, end: number, isAscii: boolean): void {
    const text = this.#text;
    // An empty cell ends up after its first space, which is where an aligned row has it.
    while (end > start + 1 && isPadding(text.charCodeAt(end - 1))) end--;
    start = skipPadding(text, start, end);
    const index = this.#count++ * FIELDS;
    this.#fields[index] = start;
    this.#fields[index + 1] = end;
    this.#fields[index + 2] = isAscii ? end - start : widthBetween(text, start, end);
  }
}

/**
 * Finds the next mark, or the second space of a long run, or else returns `end`.
 *
 * @param orNotAscii Whether to stop at a character beyond ASCII too.
 */
function findMark(text: string, start: number, end: number, orNotAscii: boolean): number {
  let spaces = 0;
  for (let index = start; index < end; index++) {
    const code = text.charCodeAt(index);
    if (code < FIRST_NOT_ASCII ? IS_MARK[code] === 1 : orNotAscii) return index;
    spaces = code === SPACE ? spaces + 1 : 0;
    if (spaces === LONG_RUN) return index + 2 - LONG_RUN;
  }
  return end;
}

function skipSpaces(text: string, start: number): number {
  SPACES.lastIndex = start;
  SPACES.test(text);
  return SPACES.lastIndex;
}
