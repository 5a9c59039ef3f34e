import type { Call } from "./_call.ts";
import { NO_MODE, type RawChange } from "./_changes.ts";
import { type RawPath, showPath, statPath } from "./_paths.ts";
import { pathsOnInput, type Selection } from "./_selection.ts";
import { saveSnapshot } from "./_snapshot.ts";
import { GitError } from "./git_error.ts";
import { namePaths } from "./wording.ts";

function pathsOf(changes: readonly RawChange[]): RawPath[] {
  return changes.flatMap(({ path, oldPath }) => oldPath === null ? path : [oldPath, path]);
}

/**
 * Brings the index up to a commit of some paths. Git runs such a commit's hooks on a scratch index,
 * so the real one misses what they stage, and the next commit would quietly take that back.
 *
 * @param committed What the commit changed.
 * @param staged How the index differs from that commit.
 * @returns Warnings.
 */
export async function catchUpIndex(
  call: Call,
  selection: Selection,
  committed: readonly RawChange[],
  staged: readonly RawChange[],
): Promise<string[]> {
  const inCommit = new Set(pathsOf(committed));
  const otherWork = new Set(pathsOf(await selection.staged()));
  // Git itself leaves these staged: a mode that the disk cannot hold, a file that is not checked out.
  const passedOver = ({ path, kind, mode, hash, oldHash }: RawChange) =>
    otherWork.has(path) && mode !== NO_MODE &&
    ((kind === "modified" && hash === oldHash) || !statPath(call.location, path));
  const stale = new Set(
    pathsOf(staged.filter((change) => !passedOver(change))).filter((path) =>
      selection.covers(path) || (inCommit.has(path) && !otherWork.has(path))
    ),
  );
  if (stale.size === 0) return [];
  const shown = namePaths([...stale].map((path) => showPath(call.location, path)));
  const index = staged.filter(({ path, mode }) => stale.has(path) && mode !== NO_MODE)
    .map(({ path, mode, hash }) => ({ path, mode, hash, stage: 0 }));
  try {
    if (index.length > 0) {
      await saveSnapshot(call, { kind: "index", reason: "Before a hook's changes", index });
    }
    const { args, input } = pathsOnInput([...stale]);
    await call.run(["reset", "--quiet", "--no-recurse-submodules", ...args], { input });
    return [`A hook changed ${shown}.`];
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    return [`A hook changed ${shown}. Unstage that, or the next commit takes the change back.`];
  }
}
