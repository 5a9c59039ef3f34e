import { Buffer } from "node:buffer";
import { GitError } from "../git_error.ts";
import { commitsOnlyIn, readCommit } from "../history/commits.ts";
import { awaitsCommit, type InProgress, readState } from "../history/in_progress.ts";
import { readHead } from "../history/revisions.ts";
import { hiddenEditsAmong, type Index, type IndexEntry, readIndex } from "../index/entries.ts";
import { awaitIndex } from "../index/lock.ts";
import type { GuardedOptions } from "../options.ts";
import { pathsOf, type RawPath } from "../paths.ts";
import type { Call } from "../process/call.ts";
import { type Capture, capture, regularFiles } from "../snapshots/capture.ts";
import {
  basisOf,
  type Before,
  indexChanges,
  protectedBy,
  readUncommitted,
  recordReset,
  requireResettable,
  showPaths,
  stagedOnly,
} from "../snapshots/reset_record.ts";
import { restore } from "../snapshots/restore.ts";
import {
  blobHash,
  contentTest,
  readSavedReset,
  requireWhole,
  type SavedReset,
} from "../snapshots/saved_reset.ts";
import { listSnapshots } from "../snapshots/snapshot.ts";
import { gitModeOf, planStorage, readCaptured } from "../snapshots/storage.ts";
import type { ResetResult } from "../types.ts";
import { guard } from "./guard.ts";
import { describeLoss } from "./loss.ts";

/** Which reset to undo. */
export interface UndoResetOptions extends GuardedOptions {
  /** The `snapshot` that a reset returned. Default: the last one in this working tree. */
  snapshot?: string;
}

/**
 * Puts back what a reset changed. Files that the reset did not touch keep their later edits.
 *
 * An undo is itself a reset with a snapshot, so a second one brings back what the first replaced.
 * It is guarded like a hard reset if it would discard work that was done since.
 */
export async function undoReset(call: Call, options: UndoResetOptions): Promise<ResetResult> {
  call.requireWorktree();
  await awaitIndex(call);
  const refs = await listSnapshots(call, "reset");
  const saved = await readSavedReset(call, chooseSnapshot(refs, options.snapshot));
  requireWhole(call, saved);
  const { mode, head: { branch, hash }, undid } = saved.record;
  // If this reverses an undo, what that one brought back is not new work.
  const known = undid !== null && refs.includes(undid)
    ? [saved, await readSavedReset(call, undid)]
    : [saved];
  const { before, discarded } = await guard(call, options, () => planUndo(call, saved, known));
  const [to, dropped] = await Promise.all([
    hash === null ? null : readCommit(call, hash),
    commitsOnlyIn(call, before.head.hash, [hash]),
  ]);
  const result = { mode, undo: true, branch, from: before.head.hash, to, dropped };
  if (isRestored(call, before, saved)) {
    return { ...result, discarded: showPaths(call, []), snapshot: null };
  }
  const reason = `Before undoing a ${mode} reset`;
  const snapshot = await recordReset(call, before, { reason, target: hash, undid: saved.ref });
  await protectedBy(call, snapshot, () => restore(call, saved, before.disk));
  return { ...result, discarded, snapshot };
}

function chooseSnapshot(refs: string[], asked: string | undefined): string {
  const ref = asked ? refs.find((ref) => ref === asked) : refs.at(-1);
  if (ref !== undefined) return ref;
  const message = refs.length === 0
    ? "No reset in this working tree has a snapshot. For one made by other means, see `git reflog`."
    : `That is not a reset's snapshot. Leave it out to undo the last one, ${refs.at(-1)}.`;
  throw new GitError("E_GIT_NO_UNDO", message);
}

/**
 * Works out what restoring `saved` replaces, and how much of that is new work.
 *
 * @param known The snapshots whose contents are older than the reset, and so are not new work.
 */
async function planUndo(call: Call, saved: SavedReset, known: SavedReset[]) {
  const { mode, head: earlier, target, absent, privateCopies } = saved.record;
  const [head, state] = await Promise.all([readHead(call), requireResettable(call, mode)]);
  if (earlier.branch !== head.branch) {
    const where = earlier.branch === null ? "a detached HEAD" : `the branch ${earlier.branch}`;
    throw new GitError("E_GIT_NO_UNDO", `That reset was made on ${where}. Switch back to undo it.`);
  }
  const [entries, newCommits] = await Promise.all([
    readUncommitted(call, mode),
    commitsOnlyIn(call, head.hash, [earlier.hash, target]),
  ]);
  const before: Before = { mode, head, state, entries };
  let replaced: RawPath[] = [];
  if (mode === "hard") {
    const written = [...saved.files.keys(), ...privateCopies];
    before.disk = capture(call, { written, removed: absent });
    const index = await readIndex(call);
    before.storage = await planStorage(call, before.disk, index);
    replaced = await uncommittedAmong(call, before.disk, index, before);
  }
  const newWork = [...newlyStaged(before, known), ...newlyEdited(call, before, replaced, known)];
  const endsNewMerge = awaitsCommit(state) && !known.some((one) => wasDuring(call, one, state));
  const discardsNewWork = newCommits.total > 0 || newWork.length > 0 || endsNewMerge;
  const loss = !discardsNewWork ? null : describeLoss(call, {
    action: "undo-reset",
    branch: head.branch,
    commits: newCommits,
    files: showPaths(call, newWork),
    operation: endsNewMerge ? state.operation : null,
  });
  const discarded = showPaths(call, [...stagedOnly(entries), ...replaced]);
  return { loss, basis: basisOf(before, newWork), before, discarded };
}

/** Whether everything is already as a snapshot has it, as when an undo is sent twice. */
function isRestored(call: Call, before: Before, saved: SavedReset): boolean {
  const { head, state, entries, disk } = before;
  const { record } = saved;
  const { index, announced } = record;
  const sameMerge = awaitsCommit(state)
    ? wasDuring(call, saved, state)
    : saved.mergeHead === undefined && record.applying === null;
  const sameIndex = JSON.stringify(indexChanges(entries)) === JSON.stringify({ index, announced });
  if (head.hash !== record.head.hash || !sameMerge || !sameIndex) return false;
  const paths = [...disk?.files.keys() ?? []];
  return paths.length === saved.files.size + record.privateCopies.length &&
    newlyEdited(call, before, paths, [saved]).length === 0;
}

/** The captured files that are untracked, or differ from HEAD. */
async function uncommittedAmong(
  call: Call,
  disk: Capture,
  index: Index,
  { entries }: Before,
): Promise<RawPath[]> {
  const hidden = await hiddenEditsAmong(call, index, regularFiles(disk));
  const changed = new Set([...pathsOf(entries), ...hidden]);
  return [...disk.files.keys()].filter((path) => !index.has(path) || changed.has(path));
}

/** The files with staged content that is neither on disk nor in a known snapshot. */
function newlyStaged({ entries }: Before, known: SavedReset[]): RawPath[] {
  const keyOf = ({ hash, path }: IndexEntry) => `${hash} ${path}`;
  const old = new Set(known.flatMap(({ record }) => record.index.map(keyOf)));
  return stagedOnly(entries.filter(({ index }) => index.some((entry) => !old.has(keyOf(entry)))));
}

/** Those of some captured files whose content and mode are in no known snapshot. */
function newlyEdited(
  call: Call,
  { disk }: Before,
  paths: RawPath[],
  known: SavedReset[],
): RawPath[] {
  const tests = known.map((one) => contentTest(call, one));
  return paths.filter((path) => {
    const stats = disk!.files.get(path)!;
    const bytes = readCaptured(call, path, stats);
    return !tests.some((holds) => holds(path, gitModeOf(stats), bytes));
  });
}

/** Whether a snapshot was taken during the merge, cherry-pick or revert that is in progress now. */
function wasDuring(call: Call, { record, mergeHead }: SavedReset, state: InProgress): boolean {
  if (state.applying) return state.applying[1] === record.applying?.[1];
  return mergeHead === blobHash(call, Buffer.from(readState(call, "MERGE_HEAD") ?? ""));
}
