import { alignDocument } from "./align_document.ts";
import type { FixTablesOptions } from "./options.ts";
import type { FixTablesResult } from "./result.ts";

/**
 * Pads every cell of every table to one grid by display width, rebuilds the delimiter rows and
 * closes rows that never ended.
 *
 * Text outside tables never changes, no cell is altered or dropped, and a second run changes
 * nothing.
 *
 * @example Usage
 * ```ts
 * import assert from "node:assert/strict";
 *
 * const { text, changedLines } = fixTables("|port|use|\n|-:|-|\n|80|web\n");
 * assert.equal(text, "| port | use |\n| ---: | --- |\n| 80   | web |\n");
 * assert.equal(changedLines, 3);
 * ```
 *
 * @param text A Markdown document, with any line endings and with or without a byte order mark.
 * @param options How to lay the tables out.
 * @returns The aligned document and what was found in it.
 * @throws {RangeError} If `maxCol` is not an integer of at least 3.
 * @throws {CodedError} `E_TOO_LARGE` if the result would be longer than 32 times the input plus
 * 16 million characters, or than 500 million characters.
 */
export function fixTables(text: string, options: FixTablesOptions = {}): FixTablesResult {
  let aligned = "";
  const summary = alignDocument(text, options, (chunk) => aligned += chunk);
  return { text: summary.changedLines === 0 ? text : aligned, ...summary };
}
