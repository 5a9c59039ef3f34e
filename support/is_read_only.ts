import { open, stat } from "node:fs/promises";

/**
 * Whether a local file must not be changed: its mode lets nobody write, which holds for root too,
 * or this user lacks the permission. A missing file is not read-only.
 *
 * Replacing a file by a rename asks only for its folder's permission, so writers must ask this.
 */
export async function isReadOnly(path: string): Promise<boolean> {
  try {
    if (((await stat(path)).mode & 0o222) === 0) return true;
    // Unlike `access`, this heeds Windows' access lists and needs no further permission in Deno.
    await (await open(path, "r+")).close();
    return false;
  } catch (error) {
    return ["EACCES", "EPERM", "EROFS"].includes((error as NodeJS.ErrnoException).code ?? "");
  }
}
