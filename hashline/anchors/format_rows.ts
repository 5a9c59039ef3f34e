import type { FileRows, Row } from "../results.ts";
import { DEFAULT_SETTINGS, type RowSettings } from "../settings.ts";

/** How to print rows. */
export interface FormatOptions extends Partial<Pick<RowSettings, "lineNumbers" | "separator">> {
  /** Whether `auto` may leave numbers out. Set it to false for the rows of a refusal. */
  sparse?: boolean;
  /** Whether ` …` follows a run of rows that the next row does not continue. */
  marksGaps?: boolean;
}

/**
 * Prints rows as `anchor:line|text`, one to a line. A note goes on a line of its own below its row,
 * so that it cannot be taken for the file's text. A row that stands for a declaration gives its
 * lines, as in `ur:2-40|class Cart {`.
 *
 * @example Usage
 * ```ts
 * import assert from "node:assert/strict";
 *
 * assert.equal(formatRows([{ anchor: "ur", line: 2, text: "let a;" }]), "ur:2|let a;");
 * ```
 */
export function formatRows(rows: readonly Row[], options: FormatOptions = {}): string {
  const { lineNumbers, separator, sparse = true } = { ...DEFAULT_SETTINGS, ...options };
  const printed: string[] = [];
  for (const [index, { anchor, line, text, clipped, marks, through, note }] of rows.entries()) {
    const next = rows[index + 1]?.line;
    const opensRun = rows[index - 1]?.line !== line - 1;
    const standsOut = opensRun || line % 10 === 0 || marks !== undefined || note !== undefined;
    const isNumbered = lineNumbers === "auto" ? standsOut || !sparse : lineNumbers === "all";
    // A folded run whose last row follows needs no number for its end.
    const place = through && through !== next ? `${line}-${through}` : isNumbered ? `${line}` : "";
    const marker = anchor === undefined ? place || line : place ? `${anchor}:${place}` : anchor;
    printed.push(`${marker}${separator}${text}`);
    if (clipped) printed.push(` ^ clipped: ${text.length} of ${clipped} characters`);
    if (note) printed.push(` ^ ${note}`);
    const isFolded = through ? through === next : options.marksGaps && !opensRun;
    if (isFolded && next > line + 1) printed.push(" …");
  }
  return printed.join("\n");
}

/** Prints rows of several files, each path on its own line above its rows. */
export function formatFiles(files: readonly FileRows[], options?: FormatOptions): string {
  return files.map(({ path, rows, hits, note }) =>
    [hits ? `${path}: ${hits}` : path, note && `(${note})`, formatRows(rows, options)].filter(
      Boolean,
    ).join("\n")
  ).join("\n");
}
