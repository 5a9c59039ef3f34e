/**
 * Prints results as Markdown, ready for `docs/benchmarks/`.
 *
 * @module
 */
import { fixTables } from "../fix_tables/mod.ts";

/** Prints a titled table. The first row's keys are the columns. */
export function printTable(title: string, rows: readonly Record<string, string | number>[]): void {
  const columns = Object.keys(rows[0] ?? {});
  const cells = [
    columns,
    columns.map(() => "---"),
    ...rows.map((row) => columns.map((key) => row[key] ?? "")),
  ];
  console.log(
    `\n## ${title}\n\n${fixTables(cells.map((row) => `| ${row.join(" | ")} |`).join("\n")).text}`,
  );
}

/** Prints a table that is given column by column. `corner` heads the names of the rows. */
export function printColumns(
  title: string,
  corner: string,
  columns: Record<string, Record<string, string>>,
): void {
  const entries = Object.entries(columns);
  printTable(
    title,
    Object.keys(entries[0][1]).map((row) => ({
      [corner]: row,
      ...Object.fromEntries(entries.map(([column, cells]) => [column, cells[row]])),
    })),
  );
}

/** Two amounts, as in `4.2 / 13 ms`. A unit that they share is given once. */
export function formatPair(
  first: number,
  second: number,
  format: (amount: number) => string,
): string {
  const [[amount, unit], [, otherUnit]] = [first, second].map((each) => format(each).split(" "));
  return `${unit === otherUnit ? amount : format(first)} / ${format(second)}`;
}

/** A duration, as in `0.42 ms` or `1.3 s`. */
export function formatTime(ms: number): string {
  return ms >= 1000 ? `${round(ms / 1000)} s` : `${round(ms)} ms`;
}

/** A size, as in `48.2 MB`; NaN is `n/a`. */
export function formatBytes(bytes: number): string {
  if (Number.isNaN(bytes)) return "n/a";
  return bytes >= 1e6 ? `${round(bytes / 1e6)} MB` : `${round(bytes / 1e3)} kB`;
}

/** How many times `ours` goes into `theirs`, as in `5.2x`. */
export function formatRatio(theirs: number, ours: number): string {
  return `${round(theirs / ours)}x`;
}

function round(value: number): number {
  return Number(value.toPrecision(3));
}
