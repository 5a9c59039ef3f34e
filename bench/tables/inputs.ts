/**
 * The documents that the benchmark uses.
 *
 * @module
 */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { displayWidth } from "../../fix_tables/mod.ts";
import { DEFAULT_OPTIONS } from "../../fix_tables/options.ts";

/** Every distinct Markdown document under `folder`, in the order of their paths. */
export function readDocuments(folder: string): string[] {
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.name.endsWith(".md"))
    .map((entry) => join(entry.parentPath, entry.name));
  return [...new Set(paths.sort().map((path) => readFileSync(path, "utf8")))];
}

/** Whether a document seems to have a table. This only sorts the inputs into groups. */
export function hasTable(text: string): boolean {
  return /^\|[ :]*-+[ :]*\|/m.test(text);
}

/**
 * One table of the documents' own three-cell rows, repeated as needed, without their padding.
 * Rows with a cell past `maxCol` are left out: the peers would pad every row to it, and we do not.
 */
export function realTable(documents: readonly string[], rows: number): string {
  const real = documents.flatMap((text) => text.match(/^\|.*\|$/gm) ?? [])
    .map((line) => line.split("|").slice(1, -1).map((cell) => cell.trim()))
    .filter((cells) => cells.length === 3 && !/^:?-+:?$/.test(cells[0]))
    .filter((cells) => cells.every((cell) => displayWidth(cell) < DEFAULT_OPTIONS.maxCol));
  if (real.length === 0) throw new Error("The documents have no table of three columns.");
  const body = Array.from(
    { length: rows },
    (_, row) => `| ${real[row % real.length].join(" | ")} |\n`,
  );
  return `| a | b | c |\n| - | - | - |\n${body.join("")}`;
}

/** One table of tiny cells, in which every row needs padding and a third hold wide characters. */
export function raggedTable(rows: number): string {
  const notes = ["ok", "東京", "needs review"];
  const body = Array.from(
    { length: rows },
    (_, row) => `|${row}|item ${row * 7919 % 1000}|${notes[row % notes.length]}|\n`,
  );
  return `|id|name|note|\n|-|-|-|\n${body.join("")}`;
}
