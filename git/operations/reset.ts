import { requireOneOf } from "../arguments.ts";
import { GitError } from "../git_error.ts";
import { commitsOnlyIn, readCommit } from "../history/commits.ts";
import { awaitsCommit } from "../history/in_progress.ts";
import { readHead, resolveCommit } from "../history/revisions.ts";
import { GITLINK, NO_MODE, parseChanges, PLAIN_DIFF, type RawChange } from "../index/changes.ts";
import { hiddenEditsAmong, readIndex, unwatchedIn } from "../index/entries.ts";
import { awaitIndex } from "../index/lock.ts";
import type { TrackedEntry } from "../index/porcelain.ts";
import type { GuardedOptions } from "../options.ts";
import { pathsOf, type RawPath, splitRecords } from "../paths.ts";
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
import { SNAPSHOT_AUTHOR } from "../snapshots/snapshot.ts";
import { planStorage, type Storage } from "../snapshots/storage.ts";
import type { Commit, ResetMode, ResetResult } from "../types.ts";
import { guard } from "./guard.ts";
import { describeLoss } from "./loss.ts";

/** How to reset. */
export interface ResetOptions extends GuardedOptions {
  /** `soft` moves the branch, `mixed` also the index, `hard` also the files. Default `mixed`. */
  mode?: ResetMode;
  /** The commit to go to. Default `HEAD`. */
  target?: string;
}

/** What a reset does to uncommitted work. */
interface Effect {
  entries: TrackedEntry[];
  disk?: Capture;
  storage?: Storage;
  /** The files whose uncommitted content the reset replaces. */
  discarded: RawPath[];
  /** How many of them git does not track. */
  untracked?: number;
}

/** Moves the current branch, after a snapshot from which `undoReset` restores everything. */
export async function reset(call: Call, options: ResetOptions): Promise<ResetResult> {
  const { mode = "mixed" } = options;
  requireOneOf("mode", mode, ["soft", "mixed", "hard"]);
  call.requireWorktree();
  await awaitIndex(call);
  const to = await readCommit(call, await resolveCommit(call, options.target || "HEAD"));
  if (to.author === SNAPSHOT_AUTHOR) {
    // On a branch it could be pushed, with all the uncommitted work that it keeps.
    const message = "That is a snapshot, not a commit to build on; the commits that it keeps are " +
      `its parents. ${call.remedies.undoReset}`;
    throw new GitError("E_GIT_REVISION", message);
  }
  const plan = await guard(call, options, () => planReset(call, mode, to));
  const { before, dropped, discarded } = plan;
  const { branch, hash: from } = before.head;
  const result = { mode, undo: false, branch, from, to, dropped, discarded };
  // A snapshot of this would hide the last real reset from an undo.
  if (plan.changesNothing) return { ...result, snapshot: null };

  const reason = `Before a ${mode} reset to ${to.shortHash}`;
  const snapshot = await recordReset(call, before, { reason, target: to.hash, undid: null });
  const args = ["reset", "--quiet", `--${mode}`, "--no-recurse-submodules", to.hash, "--"];
  // Git never removes the folder that it runs in.
  await protectedBy(call, snapshot, () => call.run(args, { cwd: call.location.folder }));
  return { ...result, snapshot };
}

async function planReset(call: Call, mode: ResetMode, to: Commit) {
  const [head, state] = await Promise.all([readHead(call), requireResettable(call, mode)]);
  const [dropped, effect] = await Promise.all([
    commitsOnlyIn(call, head.hash, [to.hash]),
    mode === "hard" ? effectOnFiles(call, to.hash) : effectOnIndex(call, mode),
  ]);
  const before: Before = { mode, head, state, ...effect };
  const discarded = showPaths(call, effect.discarded);
  const operation = awaitsCommit(state) ? state.operation : null;
  const loss = mode !== "hard" ? null : describeLoss(call, {
    action: "hard-reset",
    branch: head.branch,
    target: to.shortHash,
    commits: dropped,
    files: discarded,
    untracked: effect.untracked ?? 0,
    operation,
  });
  const { index, announced } = indexChanges(effect.entries);
  const changesIndex = index.length > 0 || announced.length > 0;
  const changesFiles = discarded.total > 0 || Boolean(effect.disk?.absent.length);
  const changesNothing = head.hash === to.hash && !operation && !changesIndex && !changesFiles;
  const basis = basisOf(before, effect.discarded);
  return { loss, basis, before, dropped, discarded, changesNothing };
}

async function effectOnIndex(call: Call, mode: ResetMode): Promise<Effect> {
  const entries = await readUncommitted(call, mode);
  return { entries, discarded: stagedOnly(entries) };
}

async function effectOnFiles(call: Call, target: string): Promise<Effect> {
  // Once git knows that a file was only touched, it leaves it alone, and no snapshot needs it.
  await call.attempt(["update-index", "-q", "--unmerged", "--ignore-submodules", "--refresh"]);
  const [entries, differing, index] = await Promise.all([
    readUncommitted(call, "hard"),
    // This names every file that git will rewrite, also one that a filter or a line-ending rule
    // makes look unchanged. Its "old" side is the target.
    call.run([
      "diff-index",
      "--raw",
      "--no-renames",
      ...PLAIN_DIFF,
      "--ignore-submodules=dirty",
      target,
      "--",
    ]),
    readIndex(call),
  ]);
  const changes = parseChanges(splitRecords(differing));
  const becomesFile = ({ kind, oldMode }: RawChange) =>
    kind === "unmerged" || (oldMode !== NO_MODE && oldMode !== GITLINK);
  const unwatched = unwatchedIn(index);
  // Git overwrites these too, though it otherwise never looks at them.
  const assumed = [...unwatched.keys()].filter((path) =>
    unwatched.get(path) === "assume-unchanged"
  );
  const changed = pathsOf(
    entries.filter(({ submodule, staged }) => submodule[0] === "N" || staged !== "."),
  );
  const disk = capture(call, {
    written: [...pathsOf(changes.filter(becomesFile)), ...assumed],
    folders: pathsOf(changes.filter(({ oldMode }) => oldMode === GITLINK)),
    removed: [...pathsOf(changes.filter((change) => !becomesFile(change))), ...changed],
  });
  const storage = await planStorage(call, disk, index);
  const tracked = new Set(pathsOf(changes.filter(({ kind }) => kind !== "deleted")));
  const inTheWay = [...disk.files.keys()].filter((path) =>
    !tracked.has(path) && !unwatched.has(path)
  );
  const hidden = await hiddenEditsAmong(call, index, regularFiles(disk));
  const discarded = [...changed, ...inTheWay, ...hidden];
  return { entries, disk, storage, discarded, untracked: inTheWay.length };
}
