import { homedir } from "node:os";
import { join, sep } from "node:path";
import { fileURLToPath } from "node:url";

/**
 * Expands a leading `~` to the home folder, and a `file://` URL to its path.
 *
 * @example Usage
 * ```ts
 * import assert from "node:assert/strict";
 * import { homedir } from "node:os";
 * import { join } from "node:path";
 *
 * assert.equal(expandPath("~/todo.txt"), join(homedir(), "todo.txt"));
 * assert.equal(expandPath("~draft.txt"), "~draft.txt");
 * ```
 *
 * @returns Any other path as it is, including a URL that names no file of this machine.
 */
export function expandPath(path: string): string {
  if (path === "~" || path.startsWith("~/") || path.startsWith(`~${sep}`)) {
    return join(homedir(), path.slice(1));
  }
  if (!/^file:\/\//i.test(path)) return path;
  try {
    return fileURLToPath(path);
  } catch {
    return path;
  }
}
