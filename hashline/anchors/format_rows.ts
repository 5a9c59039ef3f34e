import type { FileRows, Row } from "../results.ts";
import { DEFAULT_SETTINGS, type RowSettings } from "../settings.ts";

/** Under `auto`, a longer block numbers only its first row and every tenth line. */
const SHORT_BLOCK = 50;

/** How to print rows. */
export interface FormatOptions extends Partial<Pick<RowSettings, "lineNumbers" | "separator">> {
  /** Whether `auto` may leave numbers out of long blocks, as a read does. */
  sparse?: boolean;
}

/**
 * Prints rows as `anchor:line|text`, one to a line. A note goes on a line of its own below its row,
 * so that it cannot be taken for the file's text.
 *
 * @example Usage
 * ```ts
 * import assert from "node:assert/strict";
 *
 * assert.equal(formatRows([{ anchor: "ur", line: 2, text: "let a;" }]), "ur:2|let a;");
 * ```
 */
export function formatRows(rows: readonly Row[], options: FormatOptions = {}): string {
  const { lineNumbers, separator, sparse } = { ...DEFAULT_SETTINGS, ...options };
  const printed: string[] = [];
  for (let first = 0, end = 1; first < rows.length; first = end++) {
    while (rows[end]?.line === rows[end - 1].line + 1) end++;
    const all = lineNumbers === "all" || !sparse || end - first <= SHORT_BLOCK;
    for (let index = first; index < end; index++) {
      const { anchor, line, text, clipped, through, note } = rows[index];
      const numbered = lineNumbers !== "none" && (all || index === first || line % 10 === 0);
      const marker = anchor === undefined ? line : numbered ? `${anchor}:${line}` : anchor;
      printed.push(`${marker}${separator}${text}`);
      if (clipped) printed.push(` ^ clipped: ${text.length} of ${clipped} characters`);
      if (note) printed.push(` ^ ${note}`);
      if (through) printed.push(rows[index + 1]?.line === through ? " …" : ` …to ${through}`);
    }
  }
  return printed.join("\n");
}

/** Prints rows of several files, each path on its own line above its rows. */
export function formatFiles(files: readonly FileRows[], options?: FormatOptions): string {
  return files.map(({ path, rows, note }) =>
    [path, note && `(${note})`, formatRows(rows, options)].filter(Boolean).join("\n")
  ).join("\n");
}
