/** A row with more cells than its table has columns. GitHub hides the surplus. */
export interface SurplusRow {
  /** The row's line, counted from 1. */
  line: number;
  /** How many cells the row has. */
  cells: number;
  /** How many columns the table has. */
  columns: number;
}

/** What {@linkcode fixTables} returns. */
export interface FixTablesResult {
  /** The document with its tables aligned. Every line keeps its number and its ending. */
  text: string;
  /** How many lines differ from the input. */
  changedLines: number;
  /** How many lines the document has. A final line ending does not start another. */
  totalLines: number;
  /** The rows that were kept as written because they have too many cells. */
  surplusRows: SurplusRow[];
}
