import { GitError } from "../git_error.ts";
import { showPath, statPath } from "../paths.ts";
import type { Call } from "../process/call.ts";
import { saveSnapshot } from "../snapshots/snapshot.ts";
import { namePaths } from "../wording.ts";
import { NO_MODE, type RawChange, touchedPaths } from "./changes.ts";
import { pathsOnInput, type Selection } from "./selection.ts";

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
  const inCommit = new Set(touchedPaths(committed));
  const otherWork = new Set(touchedPaths(await selection.staged()));
  // Git itself leaves these staged: a mode that the disk cannot hold, a file that is not checked out.
  const isLeftByGit = ({ path, kind, mode, hash, oldHash }: RawChange) => {
    if (!otherWork.has(path) || mode === NO_MODE) return false;
    const onlyModeDiffers = kind === "modified" && hash === oldHash;
    return onlyModeDiffers || statPath(call.location, path) === undefined;
  };
  const wasCommitted = (path: string) =>
    selection.covers(path) || (inCommit.has(path) && !otherWork.has(path));
  const differing = touchedPaths(staged.filter((change) => !isLeftByGit(change)));
  const stale = new Set(differing.filter(wasCommitted));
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
