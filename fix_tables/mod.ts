/**
 * Aligns the pipe tables in GitHub Flavored Markdown, and changes nothing else.
 *
 * @example Usage
 * ```ts
 * import assert from "node:assert/strict";
 *
 * assert.equal(fixTables("a|b\n-|-\n").text, "| a   | b   |\n| --- | --- |\n");
 * ```
 *
 * @module
 */

export { findChangedTables, type WrittenLines } from "./changed_tables.ts";
export { displayWidth } from "./display_width.ts";
export { fixTables } from "./fix_tables.ts";
export type { FixTablesOptions } from "./options.ts";
export type { FixTablesResult, SurplusRow } from "./result.ts";
