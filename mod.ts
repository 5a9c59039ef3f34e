/**
 * The tools that a coding agent works with all day, as three libraries. Each is also an export of
 * its own: `./fix-tables`, `./hashline` and `./git`.
 *
 * @example Usage
 * ```ts
 * import assert from "node:assert/strict";
 * import { fixTables } from "@handtools/dsh-handtools";
 *
 * assert.equal(fixTables("|a|\n|-|\n|wide|\n").text, "| a    |\n| ---- |\n| wide |\n");
 * ```
 *
 * @module
 */
export * from "./fix_tables/mod.ts";
export * from "./git/mod.ts";
export * from "./hashline/mod.ts";
export { CodedError } from "./support/coded_error.ts";
