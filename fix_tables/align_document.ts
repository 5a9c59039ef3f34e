import { CodedError } from "../support/coded_error.ts";
import { Cells } from "./cells.ts";
import { Layout } from "./layout.ts";
import { Lines } from "./lines.ts";
import { DEFAULT_OPTIONS, type FixTablesOptions } from "./options.ts";
import type { FixTablesResult, SurplusRow } from "./result.ts";
import { Rewriter } from "./rewriter.ts";
import { findTables } from "./scan/find_tables.ts";
import type { Table } from "./scan/table.ts";
import { TemplateTags } from "./scan/template_tags.ts";
import { type TableLine, TableReader } from "./table_reader.ts";

/** A table with more cells is read a second time to be written, instead of being held. */
const MAX_HELD_CELLS = 1 << 19;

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

  const only = options.only && new Set(options.only);
  const tags = new TemplateTags(text);
  const cells = new Cells(text);
  const reader = new TableReader(text, cells, tags);
  const surplusRows: SurplusRow[] = [];
  // Completing short rows costs rows times columns, so a small input can ask for a huge output.
  let room = Math.min(32 * text.length + 16_000_000, MAX_LENGTH) - text.length;
  const rewriter = new Rewriter(text, write);

  /**
   * Returns the table's grid, and its lines if they are few enough to hold. Returns `undefined` if
   * the header or the delimiter row must stay as written, as the other rows could not match them.
   */
  function measure(table: Table): [Layout, TableLine[] | undefined] | undefined {
    const layout = new Layout(cells, table.columns, maxCol, shrink);
    const held = table.rows * table.columns <= MAX_HELD_CELLS ? [] as TableLine[] : undefined;
    let alignedRows = 0;
    let sourceLength = 0;
    cells.clear();
    for (let index = 0; index < table.rows; index++) {
      if (!held) cells.clear();
      const line = reader.read(table, index);
      if (index < 2 && line.kind === "text") return undefined;
      held?.push(line);
      if (line.kind === "text" || line.kind === "surplus") continue;
      if (line.kind === "delimiter") layout.measureDelimiter(line.row);
      else layout.measure(line.row);
      alignedRows++;
      sourceLength += line.end - line.start;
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
    return [layout, held];
  }

  function align(table: Table): void {
    if (only && !only.has(table.line)) return;
    const measured = measure(table);
    if (!measured) return;
    const [layout, held] = measured;
    const opening = `${table.prefix}| `;
    for (let index = 0; index < table.rows; index++) {
      if (!held) cells.clear();
      const { kind, row, start, end } = held?.[index] ?? reader.read(table, index);
      if (kind === "body") {
        layout.align(row, start, end, opening, rewriter);
      } else if (kind === "header") {
        layout.align(row, table.headerStart, end, "| ", rewriter);
      } else if (kind === "delimiter") {
        rewriter.replace(start, end, table.prefix + layout.formatDelimiter());
      } else if (kind === "surplus") {
        surplusRows.push({ line: table.line + index, cells: row.count, columns: table.columns });
      }
      rewriter.endLine();
    }
  }

  const totalLines = findTables(new Lines(text), repair, align);
  rewriter.finish();
  return { changedLines: rewriter.changedLines, totalLines, surplusRows };
}
