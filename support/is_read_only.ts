import { closeSync, openSync, statSync } from "node:fs";

/**
 * Whether a local file must not be changed: its mode lets nobody write, which holds for root too,
 * or this user lacks the permission. A missing file is not read-only.
 *
 * Replacing a file by a rename asks only for its folder's permission, so writers must ask this.
 */
export function isReadOnly(path: string): Promise<boolean> {
  return Promise.resolve(isReadOnlySync(path));
}

/** The same answer, for a caller that is about to write. */
export function isReadOnlySync(path: string): boolean {
  try {
    if ((statSync(path).mode & 0o222) === 0) return true;
    // Unlike `access`, this heeds Windows' access lists and needs no further permission in Deno.
    closeSync(openSync(path, "r+"));
    return false;
  } catch (error) {
    return ["EACCES", "EPERM", "EROFS"].includes((error as NodeJS.ErrnoException).code ?? "");
  }
}
