import type { Lines } from "./lines.ts";
import { splitRow } from "./row.ts";
import { displayWidth } from "./display_width.ts";
import type { Table } from "./scan/find_tables.ts";

/** How Liquid, Hugo and kramdown lines start. */
const TEMPLATE_TAG = /^\{[%{:]/;

/** One line of a table, ready to be laid out. */
export interface TableLine {
  /** Where the line starts. */
  start: number;
  /** Where it ends, before its line ending. */
  end: number;
  /** The last two kinds are body rows that stay as written. */
  kind: "header" | "delimiter" | "body" | "surplus" | "text";
  cells: string[];
  /** Each cell's display width. */
  widths: number[];
}

/** Reads a table's line number `index`, which `lines` must be just before. */
export function readTableLine(lines: Lines, table: Table, index: number): TableLine {
  lines.advance();
  const { text, start, end } = lines;
  const source = text.slice(index === 0 ? table.headerStart : lines.afterPrefix(), end);
  const { cells, hasPipe } = splitRow(source);
  let kind: TableLine["kind"] = "body";
  if (index < 2) kind = index === 0 ? "header" : "delimiter";
  else if (!hasPipe || (source[0] === "{" && TEMPLATE_TAG.test(source))) kind = "text";
  else if (cells.length > table.columns) kind = "surplus";
  return { start, end, kind, cells, widths: cells.map(displayWidth) };
}
