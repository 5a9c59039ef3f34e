import { CodedError } from "../support/coded_error.ts";
import { Layout } from "./_layout.ts";
import { Lines } from "./_lines.ts";
import { Row } from "./_row.ts";
import { DEFAULT_OPTIONS, type FixTablesOptions } from "./options.ts";
import type { FixTablesResult, SurplusRow } from "./result.ts";
import { findTables, type Table } from "./scan/find_tables.ts";

/** Small pieces are joined at about this length, because each costs far more than its text. */
const CHUNK_LENGTH = 1 << 16;

/** V8 holds no string much longer than this. */
const MAX_LENGTH = 500_000_000;

/**
 * Aligns a document's tables and passes the whole result to `write` in order, in chunks that never
 * split a character. If no line changes, `write` is never called.
 */
export function alignDocument(
  text: string,
  options: FixTablesOptions,
  write: (chunk: string) => void,
): Omit<FixTablesResult, "text"> {
  const {
    maxCol = DEFAULT_OPTIONS.maxCol,
    shrink = DEFAULT_OPTIONS.shrink,
    repair = DEFAULT_OPTIONS.repair,
  } = options;
  if (!Number.isInteger(maxCol) || maxCol < 3) {
    throw new RangeError(`Cannot align with maxCol ${maxCol}: expected an integer of at least 3`);
  }

  // A table is read twice, to measure and to write, so that no row has to be held in memory.
  const measuring = new Lines(text);
  const writing = new Lines(text);
  const row = new Row(text);
  const surplusRows: SurplusRow[] = [];
  // Completing short rows costs rows times columns, so a small input can ask for a huge output.
  let room = Math.min(32 * text.length + 16_000_000, MAX_LENGTH) - text.length;
  let changedLines = 0;
  let copied = 0;
  let pieces: string[] = [];
  let pending = 0;

  function measure(table: Table): Layout {
    const layout = new Layout(table.columns, maxCol, shrink);
    let alignedRows = 0;
    let sourceLength = 0;
    measuring.seek(table.start);
    for (let index = 0; index < table.rows; index++) {
      readRow(measuring, table, index);
      if (index === 1) layout.measureDelimiter(row);
      else if (index === 0 || isAlignable(row, table)) layout.measure(row);
      else continue;
      alignedRows++;
      sourceLength += measuring.end - measuring.start;
    }
    const rowLength = layout.settle() + table.prefix.length;
    room -= Math.max(0, alignedRows * rowLength - sourceLength);
    if (room < 0) {
      throw new CodedError(
        "E_TOO_LARGE",
        `Aligning the table at line ${table.line} (${table.rows} rows of ${rowLength} ` +
          "characters) would make the document too large. Split the table, lower the column " +
          "limit, or put <!-- prettier-ignore --> above it.",
      );
    }
    return layout;
  }

  function align(table: Table): void {
    const layout = measure(table);
    writing.seek(table.start);
    for (let index = 0; index < table.rows; index++) {
      readRow(writing, table, index);
      if (index === 0) replaceLine(text.slice(table.start, table.headerStart) + layout.format(row));
      else if (index === 1) replaceLine(table.prefix + layout.formatDelimiter());
      else if (isAlignable(row, table)) replaceLine(table.prefix + layout.format(row));
      else if (row.count > table.columns && !row.isTemplateTag) {
        surplusRows.push({ line: table.line + index, cells: row.count, columns: table.columns });
      }
    }
  }

  function readRow(lines: Lines, table: Table, index: number): void {
    lines.advance();
    row.split(index === 0 ? table.headerStart : lines.afterPrefix(), lines.end);
  }

  function replaceLine(line: string): void {
    const { start, end } = writing;
    if (line.length === end - start && line === text.slice(start, end)) return;
    changedLines++;
    pieces.push(text.slice(copied, start), line);
    pending += start - copied + line.length;
    copied = end;
    if (pending < CHUNK_LENGTH) return;
    write(pieces.join(""));
    pieces = [];
    pending = 0;
  }

  const totalLines = findTables(text, repair, align);
  if (changedLines > 0) {
    write(pieces.join(""));
    write(text.slice(copied));
  }
  return { changedLines, totalLines, surplusRows };
}

/** Whether a body row is laid out, rather than kept as written. */
function isAlignable(row: Row, table: Table): boolean {
  return row.hasPipe && row.count <= table.columns && !row.isTemplateTag;
}
