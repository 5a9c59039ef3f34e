/** A table that may be aligned. */
export interface Table {
  /** Where the header's line starts. */
  start: number;
  /** Where the header starts, after the line's prefix. */
  headerStart: number;
  /** The header's line, counted from 1. */
  line: number;
  /** How many lines the table has, with its header and delimiter row. */
  rows: number;
  /** How many columns it has. */
  columns: number;
  /** The indentation and quote marks for every row after the header. */
  prefix: string;
}
