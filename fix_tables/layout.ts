import type { Cells, Row } from "./cells.ts";
import type { Rewriter } from "./rewriter.ts";

/** The narrowest column: room for `:-:`. */
const MIN_WIDTH = 3;

/**
 * Padding and the pipe after it, ready-made for the usual amounts, within a row and at its end.
 * They are joined because a sum would be a tree of pieces, to be walked at every use.
 */
const [SEPARATORS, CLOSERS] = [" | ", " |"].map((pipe) =>
  Array.from({ length: 128 }, (_, padding) => [" ".repeat(padding), pipe].join(""))
);

/** One table's grid. Measure every row, settle the widths, then align the rows. */
export class Layout {
  readonly #cells: Cells;
  readonly #maxCol: number;
  readonly #shrink: boolean;
  readonly #widths: number[];
  readonly #delimiters: string[] = [];

  constructor(cells: Cells, columns: number, maxCol: number, shrink: boolean) {
    this.#cells = cells;
    this.#maxCol = maxCol;
    this.#shrink = shrink;
    this.#widths = new Array<number>(columns).fill(0);
  }

  /** Makes room for a header or body row. */
  measure({ first, count }: Row): void {
    for (let column = 0; column < count; column++) {
      this.#fit(column, this.#cells.width(first + column));
    }
  }

  /** Makes room for the delimiter row, completing it if it is short. */
  measureDelimiter(row: Row): void {
    const cells = this.#cells.texts(row);
    for (let column = 0; column < this.#widths.length; column++) {
      const cell = cells[column] ?? "---";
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

  /**
   * Aligns a header or body row by replacing what lies between its cells, which are never copied.
   * A short row is completed with empty cells.
   *
   * @param start Where the row starts, with any prefix that is to be replaced.
   * @param end Where it ends.
   * @param opening What must come before its first cell.
   */
  align(row: Row, start: number, end: number, opening: string, out: Rewriter): void {
    const widths = this.#widths;
    const cells = this.#cells;
    let gapStart = start;
    let gap = opening;
    // After an overlong cell, later cells give up their padding until the pipes line up again.
    let overrun = 0;
    for (let column = 0; column < widths.length; column++) {
      let padding = widths[column] - overrun;
      if (column < row.count) {
        const cell = row.first + column;
        out.replace(gapStart, cells.start(cell), gap);
        gapStart = cells.end(cell);
        padding -= cells.width(cell);
      }
      overrun = Math.max(-padding, 0);
      padding += overrun;
      const endings = column === widths.length - 1 ? CLOSERS : SEPARATORS;
      const ending = padding < endings.length ? endings[padding] : " ".repeat(padding) + endings[0];
      gap = column < row.count ? ending : gap + ending;
    }
    out.replace(gapStart, end, gap);
  }

  /** Writes the delimiter row, keeping its alignment colons. */
  formatDelimiter(): string {
    const cells = this.#delimiters.map((cell, column) =>
      cell[0] + "-".repeat(this.#widths[column] - 2) + cell[cell.length - 1]
    );
    return `| ${cells.join(" | ")} |`;
  }

  #fit(column: number, width: number): void {
    if (width < this.#maxCol && width > this.#widths[column]) this.#widths[column] = width;
  }
}
