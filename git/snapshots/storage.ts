/** Decides how a snapshot keeps each working-tree file. */
import { accessSync, constants, readFileSync, readlinkSync, type Stats } from "node:fs";
import { GitError } from "../git_error.ts";
import { hashFiles } from "../index/changes.ts";
import type { Index, IndexEntry } from "../index/entries.ts";
import { diskPath, joinRecords, type RawPath, showPath, splitRecords } from "../paths.ts";
import type { Call } from "../process/call.ts";
import { type Capture, regularFiles } from "./capture.ts";
import type { SnapshotFile } from "./snapshot.ts";

/** The captured files, by how they are kept. Every path is that of the working tree. */
export interface Storage {
  /** Byte for byte what the index has, so that git holds them already and they cost nothing. */
  known: Omit<IndexEntry, "stage">[];
  /** Links, and edits of tracked files. They become objects, as they would in a stash. */
  objects: SnapshotFile[];
  /** Whatever its owner keeps out of git or from other users. See `private_copies.ts`. */
  privateCopies: SnapshotFile[];
}

/** Whether someone besides the owner is denied reading a file. */
export function isRestricted({ mode }: Stats): boolean {
  return (mode & 0o044) !== 0o044;
}

/**
 * Sorts captured files by how they are kept. A file stays out of the object store if it is
 * untracked or ignored, restricted, marked for git not to look at, or has a filter, which may be
 * there to encrypt it.
 *
 * @throws {GitError} If a file cannot be read, or the files to copy pass `maxSnapshotBytes`.
 */
export async function planStorage(call: Call, { files }: Capture, index: Index): Promise<Storage> {
  const storage: Storage = { known: [], objects: [], privateCopies: [] };
  const regular = regularFiles({ files });
  for (const path of regular) orRefuse(call, path, (at) => accessSync(at, constants.R_OK));
  const tracked = regular.filter((path) => index.has(path));
  const [hashes, filtered] = await Promise.all([
    hashFiles(call, tracked, ["--no-filters"]),
    readFiltered(call, tracked),
  ]);
  const unchanged = new Set(tracked.filter((path, at) => hashes[at] === index.get(path)!.hash));
  requireRoom(call, [...files].filter(([path]) => !unchanged.has(path)));

  for (const [path, stats] of files) {
    const mode = gitModeOf(stats);
    const entry = index.get(path);
    // An empty file has no secret, and git may lack the object of one that was only announced.
    const hasContent = stats.isFile() && stats.size > 0;
    if (hasContent && unchanged.has(path)) {
      storage.known.push({ path, mode, hash: entry!.hash });
      continue;
    }
    const isPrivate = hasContent &&
      (!entry || entry.mark !== null || filtered.has(path) || isRestricted(stats));
    const file = { path, mode, read: () => readCaptured(call, path, stats) };
    (isPrivate ? storage.privateCopies : storage.objects).push(file);
  }
  return storage;
}

/** The bytes of a captured file, or the target of a link. */
export function readCaptured(call: Call, path: RawPath, stats: Stats): Uint8Array {
  return orRefuse(
    call,
    path,
    (at) => stats.isSymbolicLink() ? readlinkSync(at, "buffer") : readFileSync(at),
  );
}

/** The mode that git gives to a file or a link. */
export function gitModeOf(stats: Stats): string {
  if (stats.isSymbolicLink()) return "120000";
  return stats.mode & constants.S_IXUSR ? "100755" : "100644";
}

/** Those of `paths` that have the attribute `filter`. */
async function readFiltered(call: Call, paths: readonly RawPath[]): Promise<Set<RawPath>> {
  const filtered = new Set<RawPath>();
  if (paths.length === 0) return filtered;
  const input = joinRecords(paths);
  const records = splitRecords(
    await call.run(["check-attr", "-z", "--stdin", "filter"], { input }),
  );
  // Each answer is three records: the path, the attribute and its value.
  for (let at = 0; at < records.length; at += 3) {
    if (!["unspecified", "unset"].includes(records[at + 2]!)) filtered.add(records[at]!);
  }
  return filtered;
}

function requireRoom({ limits, location }: Call, files: [RawPath, Stats][]): void {
  const bytes = files.reduce((sum, [, { size }]) => sum + size, 0);
  if (bytes <= limits.maxSnapshotBytes) return;
  const [largest] = files.reduce((a, b) => a[1].size >= b[1].size ? a : b);
  const message = `The files that this replaces take over ${limits.maxSnapshotBytes} bytes, too ` +
    `much to keep for an undo, so nothing changed. Move large ones such as ` +
    `${showPath(location, largest)} away, or ask the user to raise maxSnapshotBytes.`;
  throw new GitError("E_GIT_TOO_LARGE", message);
}

/** Reads a file in some way. If that fails, the operation is refused. */
function orRefuse<Result>(
  { location }: Call,
  path: RawPath,
  read: (at: ReturnType<typeof diskPath>) => Result,
): Result {
  const at = diskPath(location, path);
  try {
    return read(at);
  } catch (cause) {
    const message = `${showPath(location, path)} cannot be read, so it cannot be kept for an ` +
      "undo, and nothing changed. Make it readable or move it away.";
    throw new GitError("E_GIT_PATH", message, { cause });
  }
}
