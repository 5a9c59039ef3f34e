/** Reads a reset's snapshot back. */
import { createHash } from "node:crypto";
import { existsSync, readFileSync, statSync } from "node:fs";
import { GitError } from "../git_error.ts";
import { type RawPath, splitRecords } from "../paths.ts";
import type { Call } from "../process/call.ts";
import { privateCopy, privateFolder } from "./private_copies.ts";
import type { ResetRecord } from "./reset_record.ts";
import { gitModeOf } from "./storage.ts";

/** The state before a reset, as its snapshot has it. */
export interface SavedReset {
  ref: string;
  /** The snapshot's commit, which stays readable if the limit drops its ref meanwhile. */
  hash: string;
  record: ResetRecord;
  /** The mode and hash of each working-tree file that the commit holds. */
  files: Map<RawPath, { mode: string; hash: string }>;
  /** The hash of the file `MERGE_HEAD`, if a merge was in progress. */
  mergeHead: string | undefined;
}

/** What the records of version 0.1.0 lack. */
const RECORD_DEFAULTS = { target: null, undid: null, privateCopies: [] };

export async function readSavedReset(call: Call, ref: string): Promise<SavedReset> {
  const [[hash = ""], json, listing] = await Promise.all([
    call.lines(["rev-parse", "--verify", ref]),
    call.run(["cat-file", "blob", `${ref}:reset.json`]),
    call.run(["ls-tree", "-r", "-z", ref, "--", "files/", "state/MERGE_HEAD"]),
  ]);
  const record: ResetRecord = { ...RECORD_DEFAULTS, ...JSON.parse(json.toString()) };
  const saved: SavedReset = { ref, hash, record, files: new Map(), mergeHead: undefined };
  for (const entry of splitRecords(listing)) {
    const [, mode = "", blob = "", folder, path = ""] = /^(\d+) \w+ (\w+)\t(\w+)\/(.*)$/s.exec(
      entry,
    )!;
    if (folder === "files") saved.files.set(path, { mode, hash: blob });
    else saved.mergeHead = blob;
  }
  return saved;
}

/** Refuses a snapshot that has lost its private copies, since it would be only partly restored. */
export function requireWhole(call: Call, { ref, record }: SavedReset): void {
  if (record.privateCopies.every((path) => existsSync(privateCopy(call, ref, path)))) return;
  const message = `Files that the reset kept in ${privateFolder(call, ref)} are gone, so nothing ` +
    `changed. The rest is in \`git show ${ref}:files/PATH\`, and the old HEAD is ${ref}^.`;
  throw new GitError("E_GIT_NO_UNDO", message);
}

/** Makes a test of whether a snapshot has a working-tree file with exactly some mode and bytes. */
export function contentTest(
  call: Call,
  { ref, record, files }: SavedReset,
): (path: RawPath, mode: string, bytes: Uint8Array) => boolean {
  const copied = new Set(record.privateCopies);
  return (path, mode, bytes) => {
    if (!copied.has(path)) {
      const file = files.get(path);
      return file?.mode === mode && file.hash === blobHash(call, bytes);
    }
    const copy = privateCopy(call, ref, path);
    return existsSync(copy) && gitModeOf(statSync(copy)) === mode &&
      readFileSync(copy).equals(bytes);
  };
}

/** The name that git gives to a file with these bytes. */
export function blobHash({ location }: Call, bytes: Uint8Array): string {
  const hash = createHash(location.objectFormat);
  return hash.update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
}
