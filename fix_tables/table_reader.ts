import type { Cells, Row } from "./cells.ts";
import { PIPE } from "./characters.ts";
import { Lines } from "./lines.ts";
import type { Table } from "./scan/table.ts";
import type { TemplateTags } from "./scan/template_tags.ts";

/** A line that starts with a tag or ends with a statement may stand for any number of cells. */
const TAG_AT_START = /^(?:\{[%{:#]|<[%?])/;
const STATEMENT_AT_END = /(?:[%#]\}|[%?]>)[ \t]*$/;

/** One line of a table, ready to be laid out. */
export interface TableLine {
  /** Where the line starts. */
  start: number;
  /** Where it ends, before its line ending. */
  end: number;
  /** The last two kinds stay as written. */
  kind: "header" | "delimiter" | "body" | "surplus" | "text";
  row: Row;
}

/** Reads the lines of a document's tables, in order. */
export class TableReader {
  readonly #text: string;
  readonly #cells: Cells;
  readonly #tags: TemplateTags;
  readonly #lines: Lines;

  /** @param cells Receives the cells of each line that is read. */
  constructor(text: string, cells: Cells, tags: TemplateTags) {
    this.#text = text;
    this.#cells = cells;
    this.#tags = tags;
    this.#lines = new Lines(text);
  }

  /** Reads a table's line number `index`, which is 0 or follows the one read last. */
  read(table: Table, index: number): TableLine {
    const lines = this.#lines;
    if (index === 0) lines.seek(table.start);
    lines.advance();
    const { start, end } = lines;
    const rowStart = index === 0 ? table.headerStart : lines.afterPrefix();
    const row = this.#cells.addRow(rowStart, end);
    const hasSurplus = row.count > table.columns;
    let kind: TableLine["kind"] = "body";
    if (this.#tags.overlaps(start, end)) {
      // A tag in code is an example on a page that GitHub renders, such as `${{ a || b }}`.
      kind = hasSurplus && this.#text.slice(rowStart, end).includes("`") ? "surplus" : "text";
    } else if (index === 1) kind = "delimiter";
    else if (!row.hasPipe || this.#isTemplate(rowStart, end)) kind = "text";
    else if (hasSurplus) kind = "surplus";
    else if (row.hasEnclosedPipe) kind = "text";
    else if (index === 0) kind = "header";
    return { start, end, kind, row };
  }

  #isTemplate(start: number, end: number): boolean {
    const text = this.#text;
    // Most lines start and end with a pipe, which is the quicker question.
    if (text.charCodeAt(start) === PIPE && text.charCodeAt(end - 1) === PIPE) return false;
    const source = text.slice(start, end);
    return TAG_AT_START.test(source) || STATEMENT_AT_END.test(source);
  }
}
