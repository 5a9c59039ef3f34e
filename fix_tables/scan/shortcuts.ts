import { findPossibleTable } from "./possible_table.ts";

/** What can reach past a blank line: a fence, math, a comment and some other kinds of HTML. */
const LASTING_OPENER = /```|~~~|\$\$|<(?:[!?]|script|pre|style|textarea)/i;

/** Everything before the last empty line that an unindented line follows. */
const UP_TO_FRESH_START = /^[^]*\n(?=\r?\n\S)/;

/**
 * Finds stretches of prose that the search for tables need not read.
 *
 * An empty line and then an unindented one close every paragraph, quote and list, whatever came
 * before. So reading can go on from such a place, if no table and no lasting block starts earlier.
 */
export class Shortcuts {
  readonly #text: string;
  /** Where the next thing that looks like a delimiter row ends, or -1 if none is left. */
  #possibleTable = 0;
  /** What ended the last shortcut. There is no other until this is passed. */
  #obstacle = 0;

  constructor(text: string) {
    this.#text = text;
  }

  /**
   * @param offset The end of a line that leaves no block open, other than containers.
   * @returns Where to go on reading: `offset` or later, and past the end if no table is left.
   */
  from(offset: number): number {
    if (offset < this.#obstacle) return offset;
    if (offset >= this.#possibleTable) this.#possibleTable = findPossibleTable(this.#text, offset);
    if (this.#possibleTable < 0) return this.#text.length + 1;

    const opener = this.#text.slice(offset, this.#possibleTable).search(LASTING_OPENER);
    this.#obstacle = opener < 0 ? this.#possibleTable : offset + opener + 1;
    const prose = UP_TO_FRESH_START.exec(this.#text.slice(offset, this.#obstacle));
    return offset + (prose?.[0].length ?? 0);
  }
}
