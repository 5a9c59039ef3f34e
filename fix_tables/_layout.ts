import type { Row } from "./_row.ts";

/** The narrowest column: room for `:-:`. */
const MIN_WIDTH = 3;

/** A cell's padding and closing pipe, ready-made for the usual amounts of padding. */
const CLOSERS = Array.from({ length: 128 }, (_, padding) => " ".repeat(padding) + " |");

/** One table's grid. Measure every row, settle the widths, then format the rows. */
export class Layout {
  readonly #maxCol: number;
  readonly #shrink: boolean;
  readonly #widths: number[];
  readonly #delimiters: string[] = [];

  constructor(columns: number, maxCol: number, shrink: boolean) {
    this.#maxCol = maxCol;
    this.#shrink = shrink;
    this.#widths = new Array<number>(columns).fill(0);
  }

  /** Makes room for a header or body row. */
  measure(row: Row): void {
    for (let column = 0; column < row.count; column++) this.#fit(column, row.width(column));
  }

  /** Makes room for the delimiter row, completing it if it is short. */
  measureDelimiter(row: Row): void {
    for (let column = 0; column < this.#widths.length; column++) {
      const cell = column < row.count ? row.cell(column) : "---";
      this.#delimiters.push(cell);
      this.#fit(column, this.#shrink ? MIN_WIDTH : cell.length);
    }
  }

  /** Fixes each column's width, and returns the width of a row that keeps to the grid. */
  settle(): number {
    const widths = this.#widths;
    let total = "|".length;
    for (let column = 0; column < widths.length; column++) {
      // A delimiter cell is never empty, so 0 means that nothing but empty cells fitted.
      widths[column] = Math.max(widths[column] || this.#maxCol, MIN_WIDTH);
      total += widths[column] + "  |".length;
    }
    return total;
  }

  /** Writes a header or body row, completing it with empty cells if it is short. */
  format(row: Row): string {
    const widths = this.#widths;
    let line = "|";
    // After an overlong cell, later cells give up their padding until the pipes line up again.
    let overrun = 0;
    for (let column = 0; column < widths.length; column++) {
      let padding = widths[column] - overrun;
      line += " ";
      if (column < row.count) {
        line += row.cell(column);
        padding -= row.width(column);
      }
      overrun = Math.max(-padding, 0);
      padding += overrun;
      line += padding < CLOSERS.length ? CLOSERS[padding] : " ".repeat(padding) + " |";
    }
    return line;
  }

  /** Writes the delimiter row, keeping its alignment colons. */
  formatDelimiter(): string {
    let line = "|";
    this.#delimiters.forEach((cell, column) => {
      line += ` ${cell[0]}${"-".repeat(this.#widths[column] - 2)}${cell[cell.length - 1]} |`;
    });
    return line;
  }

  #fit(column: number, width: number): void {
    if (width < this.#maxCol && width > this.#widths[column]) this.#widths[column] = width;
  }
}
