/**
 * The documents that the benchmark uses.
 *
 * @module
 */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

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

/** One table in which every row needs padding, and a third of the rows hold wide characters. */
export function raggedTable(rows: number): string {
  const notes = ["ok", "東京", "needs review"];
  const body = Array.from(
    { length: rows },
    (_, row) => `|${row}|item ${row * 7919 % 1000}|${notes[row % notes.length]}|\n`,
  );
  return `|id|name|note|\n|-|-|-|\n${body.join("")}`;
}
