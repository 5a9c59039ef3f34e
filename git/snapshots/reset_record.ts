/** What a reset and its undoing share: when they are allowed, and the snapshot taken first. */
import { Buffer } from "node:buffer";
import { messageOf } from "../../support/message_of.ts";
import { GitError } from "../git_error.ts";
import {
  awaitsCommit,
  type InProgress,
  readOperation,
  readState,
  refuseDuring,
} from "../history/in_progress.ts";
import type { Head } from "../history/revisions.ts";
import { NO_MODE } from "../index/changes.ts";
import { type IndexEntry, readIndex, unwatchedIn } from "../index/entries.ts";
import { readPorcelain, type TrackedEntry } from "../index/porcelain.ts";
import { pathsOf, type RawPath, showPath } from "../paths.ts";
import type { Call } from "../process/call.ts";
import type { Bounded, ResetMode } from "../types.ts";
import type { Capture } from "./capture.ts";
import { savePrivateCopies, sweepPrivateCopies } from "./private_copies.ts";
import { saveSnapshot, type SnapshotFile } from "./snapshot.ts";
import { isRestricted, type Storage } from "./storage.ts";

/** The files in the git directory that a reset deletes. */
const STATE_FILES = ["MERGE_HEAD", "MERGE_MODE", "MERGE_MSG", "SQUASH_MSG"];

/** The file `reset.json` of a reset's snapshot. */
export interface ResetRecord {
  mode: ResetMode;
  head: Head;
  /** The commit that the reset went to. Commits after it are new work. */
  target: string | null;
  /** If this was an undo, the ref of the snapshot that it restored. */
  undid: string | null;
  /** The files that are kept as private copies instead of in `files/`. */
  privateCopies: RawPath[];
  /** The index entries that differed from HEAD. */
  index: IndexEntry[];
  /** The marks of those entries, which git forgets when an entry is written anew. */
  unwatched: [path: RawPath, mark: string][];
  /** The files announced with `git add --intent-to-add`. */
  announced: RawPath[];
  /** The paths that the reset touched and that held no file before. */
  absent: RawPath[];
  /** The permissions of saved files that not everyone could read. Git would forget them. */
  restricted: [path: RawPath, mode: number][];
  /** The commit that a cherry-pick or a revert was applying. */
  applying: [ref: string, hash: string] | null;
}

/** The state just before a reset. */
export interface Before {
  mode: ResetMode;
  head: Head;
  state: InProgress | null;
  entries: TrackedEntry[];
  /** Only for a hard reset. */
  disk?: Capture;
  /** How the files of `disk` are kept. */
  storage?: Storage;
}

/** The operation in progress, which must be one that a reset in this mode can end cleanly. */
export async function requireResettable(call: Call, mode: ResetMode): Promise<InProgress | null> {
  const state = await readOperation(call);
  if (state?.queued || (awaitsCommit(state) && mode !== "hard")) {
    throw refuseDuring(state, `a ${mode} reset`);
  }
  if (mode === "soft" && (await call.run(["ls-files", "--unmerged"])).length > 0) {
    const message = "A soft reset cannot keep unresolved conflicts. Resolve and stage them first.";
    throw new GitError("E_GIT_CONFLICTS", message);
  }
  return state;
}

/** The uncommitted changes that a reset in this mode acts on. */
export async function readUncommitted(call: Call, mode: ResetMode): Promise<TrackedEntry[]> {
  if (mode === "soft") return [];
  const args = ["--untracked-files=no", "--no-renames", "--ignore-submodules=dirty"];
  return (await readPorcelain(call, args)).tracked;
}

/** The files whose staged content is in neither HEAD nor the working tree. */
export function stagedOnly(entries: readonly TrackedEntry[]): RawPath[] {
  return pathsOf(
    entries.filter(({ staged, unstaged }) => !".D".includes(staged) && unstaged !== "."),
  );
}

export function showPaths(call: Call, paths: Iterable<RawPath>): Bounded<string> {
  const sorted = [...new Set(paths)].sort();
  return call.bound(sorted.map((path) => showPath(call.location, path)), String);
}

/** How the index differs from HEAD, as a record keeps it. */
export function indexChanges(
  entries: readonly TrackedEntry[],
): Pick<ResetRecord, "index" | "announced"> {
  const announced = entries.filter(({ conflicted, unstaged }) => !conflicted && unstaged === "A");
  return {
    index: entries.filter(({ staged }) => staged !== ".").flatMap(({ index }) => index),
    announced: pathsOf(announced),
  };
}

/** A value that differs once HEAD has moved, or one of `paths` has been edited or staged again. */
export function basisOf({ head, entries, disk }: Before, paths: readonly RawPath[]): unknown {
  const staged = new Map(entries.map(({ path, index }) => [path, index]));
  const versions = paths.map((path) => {
    const stats = disk?.files.get(path);
    return [path, staged.get(path), stats?.size, stats?.mtimeMs, stats?.ctimeMs, stats?.ino];
  });
  return [head, versions];
}

/** Snapshots the state before a reset, and returns the ref. */
export async function recordReset(
  call: Call,
  before: Before,
  { reason, target, undid }: { reason: string } & Pick<ResetRecord, "target" | "undid">,
): Promise<string> {
  const { mode, head, state, entries, disk, storage } = before;
  const { known = [], objects = [], privateCopies = [] } = storage ?? {};
  const { index, announced } = indexChanges(entries);
  const staged = new Set(pathsOf(index.filter(({ mode }) => mode !== NO_MODE)));
  const unwatched = staged.size > 0 ? unwatchedIn(await readIndex(call)) : [];
  const record: ResetRecord = {
    mode,
    head,
    target,
    undid,
    privateCopies: pathsOf(privateCopies),
    index,
    unwatched: [...unwatched].filter(([path]) => staged.has(path)),
    announced,
    absent: disk?.absent ?? [],
    restricted: [...disk?.files ?? []].filter(([, stats]) => isRestricted(stats))
      .map(([path, { mode }]) => [path, mode]),
    applying: state?.applying ?? null,
  };
  const text = (path: string, content: string | null): SnapshotFile[] =>
    content === null ? [] : [{ path, mode: "100644", read: () => Buffer.from(content) }];
  const merging = readState(call, "MERGE_HEAD")?.split("\n") ?? [];
  const ref = await saveSnapshot(call, {
    kind: "reset",
    reason,
    commits: [head.hash, ...merging, record.applying?.[1] ?? null],
    index: index.filter((entry) => entry.mode !== NO_MODE),
    files: [
      ...text("reset.json", JSON.stringify(record)),
      ...STATE_FILES.flatMap((name) => text(`state/${name}`, readState(call, name))),
      ...objects.map((file) => ({ ...file, path: `files/${file.path}` })),
    ],
    known: known.map((file) => ({ ...file, path: `files/${file.path}` })),
  });
  try {
    await savePrivateCopies(call, ref, privateCopies);
    return ref;
  } catch (cause) {
    await call.afterwards(async (call) => {
      await call.run(["update-ref", "--no-deref", "-d", ref]);
      await sweepPrivateCopies(call, ref);
    });
    const message = `Files could not be kept for an undo (${messageOf(cause)}), so nothing ` +
      "changed. Fix that, then retry.";
    throw new GitError("E_GIT_FAILED", message, { cause });
  }
}

/** Does what a snapshot protects. If that stops halfway, the error says how to go back. */
export async function protectedBy(
  call: Call,
  snapshot: string,
  work: () => Promise<unknown>,
): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    const message = `The reset may be half done; the state before it is kept in ${snapshot}. ` +
      `${call.remedies.undoReset} ${error.message.split("\n", 1)[0]}`;
    throw new GitError(error.code, message, { output: error.output });
  }
  // Only now, since an undo may have been reading the copies of the snapshot that the limit dropped.
  await call.afterwards((call) => sweepPrivateCopies(call, snapshot));
}
