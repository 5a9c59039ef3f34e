/**
 * The `handtools` row. DSH finds a package's browser half only through a row that names the
 * package itself; the tools are in the other three rows.
 *
 * @module
 */

/** The row's id. */
export const name = "handtools";

/** Loads the row. */
export function apply(): void {}
