/** Puts what a guarded operation would discard into words. */
import { noCommits } from "../history/commits.ts";
import { readState } from "../history/in_progress.ts";
import type { Call } from "../process/call.ts";
import type { Loss, Operation } from "../types.ts";
import { counted, nameAllPaths, nameCommits, namePaths } from "../wording.ts";

/** What is known of a loss before it is worded. */
export interface LossFacts extends Pick<Loss, "action">, Partial<Pick<Loss, "commits" | "files">> {
  /** The local branch; `null` when HEAD is detached. */
  branch: string | null;
  /** The short hash that a hard reset goes to. */
  target?: string;
  /** The remote branches that would lose the commits, or that have the amended one. */
  remoteBranches?: string[];
  /** The merge, cherry-pick or revert that would be ended. */
  operation?: Operation | null;
}

export function describeLoss(call: Call, facts: LossFacts): Loss {
  const { action, commits = noCommits(), files = call.bound([], String) } = facts;
  return { action, summary: summarise(call, { ...facts, commits, files }), commits, files };
}

function summarise(call: Call, facts: LossFacts & Pick<Loss, "commits" | "files">): string {
  const { action, branch, target, remoteBranches = [], operation, commits, files } = facts;
  const remote = namePaths(remoteBranches);
  if (action === "amend-pushed") {
    return `Amending replaces a commit that is already on ${remote}, so the next push would ` +
      `need force:\n${nameCommits(commits)}`;
  }
  if (action === "force-push") {
    if (commits.total === 0) {
      return `A force push to ${remote} drops no commit, so a plain push would do.`;
    }
    const count = counted(commits.total, "commit");
    return `A force push drops ${count} from ${remote}:\n${nameCommits(commits)}`;
  }
  const lines = [];
  if (operation) {
    const aside = readState(call, "MERGE_AUTOSTASH") === null
      ? ""
      : " (the edits that it set aside go to `git stash list`)";
    lines.push(`the ${operation} in progress${aside}`);
  }
  if (files.total > 0) {
    lines.push(`uncommitted work in ${counted(files.total, "file")}: ${nameAllPaths(files)}`);
  }
  if (commits.total > 0) {
    lines.push(`${counted(commits.total, "commit")}:\n${nameCommits(commits)}`);
  }
  const start = action === "hard-reset"
    ? `A hard reset of ${branch ?? "HEAD"} to ${target} (undoable) discards`
    : `Undoing the reset of ${branch ?? "HEAD"} (undoable) discards work done since`;
  return lines.length > 0 ? `${start}:\n${lines.join("\n")}` : `${start} nothing.`;
}
