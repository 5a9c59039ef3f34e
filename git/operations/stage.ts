import { GitError } from "../git_error.ts";
import { changeText, type RawChange, showChange, touchedPaths } from "../index/changes.ts";
import { describeNewMarkers } from "../index/conflict_markers.ts";
import { awaitIndex } from "../index/lock.ts";
import type { TrackedEntry } from "../index/porcelain.ts";
import {
  addToIndex,
  indexOnlyContent,
  pathsOnInput,
  select,
  type Selection,
} from "../index/selection.ts";
import type { CallOptions } from "../options.ts";
import { parentsOf, pathsOf, type RawPath, showPath, statPath } from "../paths.ts";
import type { Call } from "../process/call.ts";
import { saveSnapshot } from "../snapshots/snapshot.ts";
import type { ChangeKind, StageResult } from "../types.ts";
import { namePaths } from "../wording.ts";

/** What to stage. */
export interface StageOptions extends CallOptions {
  /** Files or folders, taken literally. At least one. */
  paths: readonly string[];
  /** Take them out of the next commit instead. The working tree is not touched. Default `false`. */
  unstage?: boolean;
}

type Changed = Pick<RawChange, "path" | "oldPath" | "kind">;

/** Stages or unstages paths: all of them, or none. */
export async function stage(call: Call, options: StageOptions): Promise<StageResult> {
  call.requireWorktree();
  await awaitIndex(call);
  const selection = await select(call, options.paths);
  const changes = options.unstage ? await toUnstage(call, selection) : toStage(call, selection);
  const paths = touchedPaths(changes);
  const index = await indexOnlyContent(call, selection, paths);
  const reason = options.unstage ? "Before unstaging" : "Before staging";
  const snapshot = index.length > 0
    ? await saveSnapshot(call, { kind: "index", reason, index })
    : null;
  let warnings: string[] = [];
  if (!options.unstage) {
    await addToIndex(call, withoutDisplaced(paths, changes));
    const markers = await describeNewMarkers(call, "worktree", changes);
    warnings = [...selection.warnings, ...markers];
  } else if (paths.length > 0) {
    // Unlike `restore --staged`, this also works before the first commit.
    const halves = paths.filter((path) => !selection.covers(path));
    const { args, input } = pathsOnInput([...selection.named, ...halves]);
    await call.run(["reset", "--quiet", "--no-recurse-submodules", ...args], { input });
  }
  return {
    action: options.unstage ? "unstaged" : "staged",
    files: call.bound(changes.map((change) => showChange(call, change)), changeText),
    snapshot,
    warnings,
  };
}

function toStage(call: Call, { tracked, untracked }: Selection): Changed[] {
  const kindOf = ({ path, unstaged, conflicted, inHead }: TrackedEntry): ChangeKind => {
    if (conflicted ? statPath(call.location, path) === undefined : unstaged === "D") {
      return "deleted";
    }
    return !inHead ? "added" : unstaged === "T" ? "type-changed" : "modified";
  };
  return [
    ...tracked.filter(({ unstaged }) => unstaged !== ".")
      .map((entry) => ({ path: entry.path, oldPath: null, kind: kindOf(entry) })),
    ...untracked.map((path) => ({ path, oldPath: null, kind: "added" as const })),
  ];
}

/** A file or link that took a folder's place removes what was under it; git refuses to be told. */
function withoutDisplaced(paths: RawPath[], changes: Changed[]): RawPath[] {
  const present = new Set(pathsOf(changes.filter(({ kind }) => kind !== "deleted")));
  return paths.filter((path) => !parentsOf(path).some((folder) => present.has(folder)));
}

async function toUnstage(call: Call, { tracked, staged, covers }: Selection): Promise<Changed[]> {
  const conflicts = tracked.filter(({ conflicted }) => conflicted);
  if (conflicts.length > 0) {
    const shown = namePaths(conflicts.map(({ path }) => showPath(call.location, path)));
    const message = `Unstaging would forget the conflicts in ${shown}. Resolve and stage them, ` +
      "or leave them out.";
    throw new GitError("E_GIT_CONFLICTS", message);
  }
  return [
    ...(await staged()).filter(({ path, oldPath }) =>
      covers(path) || (oldPath !== null && covers(oldPath))
    ),
    // Files that were only announced, with `git add --intent-to-add`.
    ...tracked.filter(({ unstaged }) => unstaged === "A")
      .map(({ path }) => ({ path, oldPath: null, kind: "added" as const })),
  ];
}
