import { open, readlink, realpath, rename, rm, stat } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { isReadOnly } from "./is_read_only.ts";
import { retryWhileBusy } from "./retry_while_busy.ts";

/**
 * Replaces a local file's content in one step, so that a reader or a crash finds either the old
 * content or the new. A missing file is created.
 *
 * The file keeps its mode, and its owner where the system allows. A symbolic link stays a link
 * and its destination is replaced. Other hard links keep the old content.
 *
 * @example Usage
 * ```ts
 * import assert from "node:assert/strict";
 * import { mkdtemp, readFile, rm } from "node:fs/promises";
 * import { tmpdir } from "node:os";
 * import { join } from "node:path";
 *
 * const folder = await mkdtemp(join(tmpdir(), "example-"));
 * await replaceFile(join(folder, "a.txt"), "new");
 * assert.equal(await readFile(join(folder, "a.txt"), "utf8"), "new");
 * await rm(folder, { recursive: true });
 * ```
 *
 * @param path The file, in a folder that exists.
 * @param content Bytes, whole or in pieces, or text to write as UTF-8.
 * @param mode The permission bits to give it instead.
 * @throws The system's error, such as `EACCES` for a read-only file. The file is then unchanged.
 */
export async function replaceFile(
  path: string,
  content: string | Uint8Array | readonly Uint8Array[],
  mode?: number,
): Promise<void> {
  const destination = await followLinks(path);
  const before = await stat(destination).catch(ignoreMissing);
  if (await isReadOnly(destination)) {
    const message = `EACCES: permission denied, open '${destination}'`;
    throw Object.assign(new Error(message), { code: "EACCES", path: destination });
  }

  mode ??= before && before.mode & 0o7777;
  const temporary = join(dirname(destination), `.${crypto.randomUUID()}.tmp`);
  const file = await open(temporary, "wx", mode === undefined ? 0o666 : 0o600);
  try {
    try {
      // Each write goes on where the last one ended.
      for (const piece of [content].flat()) await file.writeFile(piece);
      if (before) await file.chown(before.uid, before.gid).catch(() => {});
      if (mode !== undefined) await file.chmod(mode);
    } finally {
      await file.close();
    }
    await retryWhileBusy(() => rename(temporary, destination));
  } catch (error) {
    await rm(temporary, { force: true });
    throw error;
  }
}

/** Like `realpath`, but the last destination need not exist. */
async function followLinks(path: string): Promise<string> {
  const existing = await realpath(path).catch(ignoreMissing);
  if (existing !== undefined) return existing;
  const link = await readlink(path).catch(ignoreMissing);
  return link === undefined ? path : followLinks(resolve(await realpath(dirname(path)), link));
}

function ignoreMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== "ENOENT") throw error;
}
