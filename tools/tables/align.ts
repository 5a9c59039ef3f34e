/**
 * Aligns the text that a call writes. It loads the library, so import it on first use.
 *
 * @module
 */
import { Buffer } from "node:buffer";
import { findChangedTables, fixTables, type WrittenLines } from "../../fix_tables/mod.ts";
import type { Counts } from "./report.ts";
import type { TablesSettings } from "./settings.ts";

/** What a call makes of one file. */
export interface Revision {
  /** The whole new text. */
  text: string;
  /** The earlier text; absent for a new file. */
  before?: string;
  /** Which lines the call wrote, if the writer knows. */
  hunks?: readonly WrittenLines[];
}

/**
 * Aligns the tables that `scope` covers.
 *
 * @returns The text to write and what to report, or `undefined` for a text over `maxFileBytes`.
 * @throws {CodedError} `E_TOO_LARGE` if a table would grow beyond the library's limit.
 */
export function alignRevision(
  { text, before = "", hunks }: Revision,
  config: TablesSettings,
): (Counts & { text: string }) | undefined {
  if (Buffer.byteLength(text) > config.maxFileBytes) return undefined;
  const only = config.scope === "touched" ? findChangedTables(before, text, hunks) : undefined;
  const { surplusRows, ...aligned } = fixTables(text, { ...config, only });
  const cutLines = surplusRows.map(({ line }) => line);
  return { ...aligned, cutLines: onlyNew(cutLines, text, before) };
}

/** Whether `scope` lets an external fixer at the file. It cannot be held to some of its tables. */
export function needsCommand(
  { text, before = "", hunks }: Revision,
  { scope }: TablesSettings,
): boolean {
  return scope === "file" || findChangedTables(before, text, hunks).length > 0;
}

/** Drops the lines that the file already had, as the model did not write those. */
function onlyNew(lineNumbers: number[], text: string, before: string): number[] {
  if (lineNumbers.length === 0) return [];
  const [oldLines, lines] = [before, text].map((version) => version.split(/\r\n?|\n/));
  const known = new Set(oldLines);
  return lineNumbers.filter((line) => !known.has(lines[line - 1]));
}
