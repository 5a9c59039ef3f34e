/** What a reset and its undoing share: when they are allowed, and the snapshot taken first. */
import { Buffer } from "node:buffer";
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
import { type IndexEntry, readPorcelain, type TrackedEntry } from "../index/porcelain.ts";
import { readUnwatched } from "../index/unwatched.ts";
import { type RawPath, showPath } from "../paths.ts";
import type { Call } from "../process/call.ts";
import type { Bounded, ResetMode } from "../types.ts";
import { saveSnapshot, type SnapshotFile } from "./snapshot.ts";
import { type Capture, snapshotFiles } from "./worktree_files.ts";

/** The files in the git directory that a reset deletes. */
const STATE_FILES = ["MERGE_HEAD", "MERGE_MODE", "MERGE_MSG", "SQUASH_MSG"];

/** The file `reset.json` of a reset's snapshot. */
export interface ResetRecord {
  mode: ResetMode;
  head: Head;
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
  return entries.filter(({ staged, unstaged }) => !".D".includes(staged) && unstaged !== ".")
    .map(({ path }) => path);
}

export function showPaths(call: Call, paths: Iterable<RawPath>): Bounded<string> {
  const sorted = [...new Set(paths)].sort();
  return call.bound(sorted.map((path) => showPath(call.location, path)), String);
}

/** Snapshots the state before a reset, and returns the ref. */
export async function recordReset(call: Call, before: Before, reason: string): Promise<string> {
  const { mode, head, state, entries, disk } = before;
  const index = entries.filter(({ staged }) => staged !== ".").flatMap((entry) => entry.index);
  const staged = new Set(index.filter(({ mode }) => mode !== NO_MODE).map(({ path }) => path));
  const unwatched = staged.size > 0 ? await readUnwatched(call) : [];
  const record: ResetRecord = {
    mode,
    head,
    index,
    unwatched: [...unwatched].filter(([path]) => staged.has(path)),
    announced: entries.filter(({ conflicted, unstaged }) => !conflicted && unstaged === "A").map((
      { path },
    ) => path),
    absent: disk?.absent ?? [],
    restricted: [...disk?.files ?? []].filter(([, { mode }]) => (mode & 0o044) !== 0o044)
      .map(([path, { mode }]) => [path, mode]),
    applying: state?.applying ?? null,
  };
  const text = (path: string, content: string | null): SnapshotFile[] =>
    content === null ? [] : [{ path, mode: "100644", read: () => Buffer.from(content) }];
  const merging = readState(call, "MERGE_HEAD")?.split("\n") ?? [];
  return await saveSnapshot(call, {
    kind: "reset",
    reason,
    commits: [head.hash, ...merging, record.applying?.[1] ?? null],
    index: index.filter((entry) => entry.mode !== NO_MODE),
    files: [
      ...text("reset.json", JSON.stringify(record)),
      ...STATE_FILES.flatMap((name) => text(`state/${name}`, readState(call, name))),
      ...disk ? snapshotFiles(call, disk) : [],
    ],
  });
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
}
