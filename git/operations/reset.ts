import { requireOneOf } from "../arguments.ts";
import { GitError } from "../git_error.ts";
import { commitsOnlyIn, readCommit } from "../history/commits.ts";
import { awaitsCommit, readState } from "../history/in_progress.ts";
import { readHead, resolveCommit } from "../history/revisions.ts";
import {
  GITLINK,
  hashFiles,
  NO_MODE,
  parseChanges,
  PLAIN_DIFF,
  type RawChange,
} from "../index/changes.ts";
import { awaitIndex } from "../index/lock.ts";
import type { TrackedEntry } from "../index/porcelain.ts";
import { readUnwatched } from "../index/unwatched.ts";
import type { GuardedOptions } from "../options.ts";
import { type RawPath, splitRecords } from "../paths.ts";
import type { Call } from "../process/call.ts";
import {
  type Before,
  protectedBy,
  readUncommitted,
  recordReset,
  requireResettable,
  showPaths,
  stagedOnly,
} from "../snapshots/reset_record.ts";
import { SNAPSHOT_AUTHOR } from "../snapshots/snapshot.ts";
import { type Capture, capture } from "../snapshots/worktree_files.ts";
import type { Bounded, Commit, Loss, ResetMode, ResetResult } from "../types.ts";
import { counted, nameAllPaths, nameCommits } from "../wording.ts";
import { guard } from "./guard.ts";

/** How to reset. */
export interface ResetOptions extends GuardedOptions {
  /** `soft` moves the branch, `mixed` also the index, `hard` also the files. Default `mixed`. */
  mode?: ResetMode;
  /** The commit to go to. Default `HEAD`. */
  target?: string;
}

interface Survey {
  entries: TrackedEntry[];
  disk?: Capture;
  /** The files whose uncommitted content the reset replaces. */
  discarded: Bounded<string>;
}

/** Moves the current branch, after a snapshot from which `undoReset` restores everything. */
export async function reset(call: Call, options: ResetOptions): Promise<ResetResult> {
  const { mode = "mixed" } = options;
  requireOneOf("mode", mode, ["soft", "mixed", "hard"]);
  call.requireWorktree();
  await awaitIndex(call);
  const [head, target, state] = await Promise.all([
    readHead(call),
    resolveCommit(call, options.target || "HEAD"),
    requireResettable(call, mode),
  ]);
  let [to, dropped, found] = await Promise.all([
    readCommit(call, target),
    commitsOnlyIn(call, head.hash, [target]),
    survey(call, mode, target),
  ]);
  if (to.author === SNAPSHOT_AUTHOR) {
    // On a branch it could be pushed, with any ignored file that it keeps.
    const message = "That is a snapshot, not a commit to build on; the commits that it keeps are " +
      `its parents. ${call.remedies.undoReset}`;
    throw new GitError("E_GIT_REVISION", message);
  }
  let before: Before = { mode, head, state, ...found };
  if (mode === "hard") {
    if (
      await guard(call, options, describeLoss(call, before, to, dropped, found.discarded), head)
    ) {
      // Whoever approved had time to edit more.
      found = await survey(call, mode, target);
      before = { mode, head, state: await requireResettable(call, mode), ...found };
    }
  }
  const snapshot = await recordReset(call, before, `Before a ${mode} reset to ${to.shortHash}`);
  await protectedBy(
    call,
    snapshot,
    () =>
      call.run(["reset", "--quiet", `--${mode}`, "--no-recurse-submodules", target, "--"], {
        cwd: call.location.folder, // Git never removes the folder that it runs in.
      }),
  );
  const { discarded } = found;
  return {
    mode,
    undo: false,
    branch: head.branch,
    from: head.hash,
    to,
    dropped,
    discarded,
    snapshot,
  };
}

async function survey(call: Call, mode: ResetMode, target: string): Promise<Survey> {
  if (mode !== "hard") {
    const entries = await readUncommitted(call, mode);
    return { entries, discarded: showPaths(call, stagedOnly(entries)) };
  }
  const [entries, differing, unwatched] = await Promise.all([
    readUncommitted(call, mode),
    // Without a refresh this names every file that git will rewrite, also one that a filter or a
    // line-ending rule makes look unchanged.
    call.run([
      "diff-index",
      "--raw",
      "--no-renames",
      ...PLAIN_DIFF,
      "--ignore-submodules=dirty",
      target,
      "--",
    ]),
    readUnwatched(call),
  ]);
  const changes = parseChanges(splitRecords(differing));
  const becomesFile = ({ kind, oldMode }: RawChange) =>
    kind === "unmerged" || (oldMode !== NO_MODE && oldMode !== GITLINK);
  const pathsOf = (list: { path: RawPath }[]) => list.map(({ path }) => path);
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
  const tracked = new Set(pathsOf(changes.filter(({ kind }) => kind !== "deleted")));
  const inTheWay = [...disk.files.keys()].filter((path) =>
    !tracked.has(path) && !unwatched.has(path)
  );
  const hidden = await editedAmong(
    call,
    [...unwatched.keys()].filter((path) => disk.files.get(path)?.isFile()),
  );
  return { entries, disk, discarded: showPaths(call, [...changed, ...inTheWay, ...hidden]) };
}

/** Those of these files that differ from the index, by their content. */
async function editedAmong(call: Call, paths: RawPath[]): Promise<RawPath[]> {
  if (paths.length === 0) return [];
  const [hashes, listing] = await Promise.all([
    hashFiles(call, paths),
    call.run(["ls-files", "-z", "--stage"]),
  ]);
  const entries = new Set(splitRecords(listing).map((entry) => entry.slice("100644 ".length)));
  return paths.filter((path, at) => !entries.has(`${hashes[at]} 0\t${path}`));
}

function describeLoss(
  call: Call,
  { head, state }: Before,
  to: Commit,
  commits: Bounded<Commit>,
  files: Bounded<string>,
): Loss {
  const lines = [];
  if (awaitsCommit(state)) {
    const aside = readState(call, "MERGE_AUTOSTASH") === null
      ? ""
      : " (the edits that it set aside go to `git stash list`)";
    lines.push(`the ${state.operation} in progress${aside}`);
  }
  if (files.total > 0) {
    const names = nameAllPaths(files);
    lines.push(`uncommitted work in ${counted(files.total, "file")}: ${names}`);
  }
  if (commits.total > 0) {
    lines.push(`${counted(commits.total, "commit")}:\n${nameCommits(commits)}`);
  }
  const start = `A hard reset of ${head.branch ?? "HEAD"} to ${to.shortHash} (undoable) discards`;
  const summary = lines.length > 0 ? `${start}:\n${lines.join("\n")}` : `${start} nothing.`;
  return { action: "hard-reset", summary, commits, files };
}
