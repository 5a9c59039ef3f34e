/**
 * Keeps the files of a snapshot that must never become git objects, such as an ignored `.env`.
 *
 * Objects travel with `git push --mirror` and with a local clone, and other users can read them.
 * These are plain copies that only their owner can read. Those of `refs/handtools/main/reset/3` are
 * in the folder `handtools/main/reset/3` of the git directory, and go when the ref has gone.
 */
import type { Buffer } from "node:buffer";
import { lstatSync } from "node:fs";
import { mkdir, readdir, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join, posix } from "node:path";
import { diskPath, type RawPath } from "../paths.ts";
import type { Call } from "../process/call.ts";
import { listSnapshots, type SnapshotFile } from "./snapshot.ts";

const OWNER_ONLY = { folder: 0o700, file: 0o600, program: 0o700 };

/** The folder of a snapshot's private copies, whether or not it has any. */
export function privateFolder({ location }: Call, ref: string): string {
  return join(location.commonDir, ref.slice("refs/".length));
}

/** Where the private copy of a working-tree file is. */
export function privateCopy(call: Call, ref: string, path: RawPath): string | Buffer {
  return diskPath({ root: privateFolder(call, ref) }, path);
}

/**
 * Writes the copies for a snapshot that git has just made. That git could write its ref shows that
 * a sandbox allows writing to the git directory.
 */
export async function savePrivateCopies(
  call: Call,
  ref: string,
  files: readonly SnapshotFile[],
): Promise<void> {
  if (files.length === 0) return;
  if (leadsThroughLink(call, ref)) throw new Error(`${privateFolder(call, ref)} is behind a link`);
  // A deleted ref may have had the same number.
  await rm(privateFolder(call, ref), { recursive: true, force: true });
  for (const { path, mode, read } of files) {
    const folder = privateCopy(call, ref, posix.dirname(path));
    await mkdir(folder, { recursive: true, mode: OWNER_ONLY.folder });
    await writeFile(privateCopy(call, ref, path), read(), {
      flag: "wx",
      mode: mode === "100755" ? OWNER_ONLY.program : OWNER_ONLY.file,
    });
  }
}

/** Removes the copies whose snapshots are gone, beside those of the reset snapshot `ref`. */
export async function sweepPrivateCopies(call: Call, ref: string): Promise<void> {
  const parent = dirname(privateFolder(call, ref));
  const names = await readdir(parent).catch(() => []);
  if (names.length === 0 || leadsThroughLink(call, ref)) return;
  const kept = new Set((await listSnapshots(call, "reset")).map((ref) => basename(ref)));
  for (const name of names.filter((name) => !kept.has(name))) {
    await rm(join(parent, name), { recursive: true, force: true });
  }
}

/** These writes are not git's, so no sandbox would stop one that a link leads elsewhere. */
function leadsThroughLink(call: Call, ref: string): boolean {
  const { commonDir } = call.location;
  for (let at = privateFolder(call, ref); at.length > commonDir.length; at = dirname(at)) {
    if (lstatSync(at, { throwIfNoEntry: false })?.isSymbolicLink()) return true;
  }
  return false;
}
