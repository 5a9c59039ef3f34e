import * as fs from "node:fs";
import { rename, rm } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { isReadOnlySync } from "./is_read_only.ts";
import { retryWhileBusy } from "./retry_while_busy.ts";

const writeFile = promisify(fs.writeFile);

/** Content up to this length is written in less time than a trip to the thread pool takes. */
const SMALL_LENGTH = 1 << 16;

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
  // A trip to the thread pool costs ten times as much as a call that moves no data, so only long
  // content and the rename, which can wait for the disk, make one.
  const destination = followLinks(path);
  const before = fs.statSync(destination, { throwIfNoEntry: false });
  if (isReadOnlySync(destination)) {
    const message = `EACCES: permission denied, open '${destination}'`;
    throw Object.assign(new Error(message), { code: "EACCES", path: destination });
  }

  mode ??= before && before.mode & 0o7777;
  const temporary = join(dirname(destination), `.${crypto.randomUUID()}.tmp`);
  const file = fs.openSync(temporary, "wx", mode === undefined ? 0o666 : 0o600);
  try {
    try {
      // Each write goes on where the last one ended.
      for (const piece of [content].flat()) {
        if (piece.length <= SMALL_LENGTH) fs.writeFileSync(file, piece);
        else await writeFile(file, piece);
      }
      if (before) keepOwner(file, before);
      if (mode !== undefined) fs.fchmodSync(file, mode);
    } finally {
      fs.closeSync(file);
    }
    await retryWhileBusy(() => rename(temporary, destination));
  } catch (error) {
    await rm(temporary, { force: true });
    throw error;
  }
}

function keepOwner(file: number, { uid, gid }: fs.Stats): void {
  try {
    fs.fchownSync(file, uid, gid);
  } catch {
    // Only root may give a file away.
  }
}

/** Like `realpath`, but the last destination need not exist. */
function followLinks(path: string): string {
  try {
    return fs.realpathSync.native(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
    if (!fs.lstatSync(path, { throwIfNoEntry: false })) return path;
    return followLinks(resolve(fs.realpathSync.native(dirname(path)), fs.readlinkSync(path)));
  }
}
