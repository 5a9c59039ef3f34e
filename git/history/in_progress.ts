/** Tells which git command stopped halfway. */
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { GitError } from "../git_error.ts";
import type { Call } from "../process/call.ts";
import type { Operation } from "../types.ts";
import { findObject } from "./revisions.ts";

export interface InProgress {
  operation: Operation;
  /** The branch that a rebase will update. */
  branch: string | null;
  /** Whether further steps are queued, which a reset would leave waiting. */
  queued: boolean;
  /** The ref that names the commit being applied, and its hash. */
  applying?: [ref: string, hash: string];
}

/** A state file of this working tree, or `null`. */
export function readState({ location }: Call, name: string): string | null {
  const path = join(location.gitDir, name);
  return existsSync(path) ? readFileSync(path, "utf8") : null;
}

export async function readOperation(call: Call): Promise<InProgress | null> {
  const has = (name: string) => existsSync(join(call.location.gitDir, name));
  if (has("rebase-apply/applying")) return { operation: "am", branch: null, queued: true };
  const rebase = ["rebase-merge", "rebase-apply"].find(has);
  if (rebase !== undefined) {
    const branch = /^refs\/heads\/(.+)/.exec(readState(call, `${rebase}/head-name`) ?? "")?.[1];
    return { operation: "rebase", branch: branch ?? null, queued: true };
  }
  if (has("MERGE_HEAD")) return { operation: "merge", branch: null, queued: false };
  const todo = readState(call, "sequencer/todo");
  const queued = todo !== null;
  for (const operation of ["cherry-pick", "revert"] as const) {
    const ref = operation === "revert" ? "REVERT_HEAD" : "CHERRY_PICK_HEAD";
    // With the reftable format these refs are not files.
    const hash = has("reftable") ? await findObject(call, ref) : readState(call, ref)?.trim();
    if (hash) return { operation, branch: null, queued, applying: [ref, hash] };
  }
  if (queued) {
    return {
      operation: todo.startsWith("revert") ? "revert" : "cherry-pick",
      branch: null,
      queued,
    };
  }
  return has("BISECT_LOG") ? { operation: "bisect", branch: null, queued: false } : null;
}

/** Whether the next commit concludes the operation, so that the index must stay whole. */
export function awaitsCommit(state: InProgress | null): state is InProgress {
  return state !== null && ["merge", "cherry-pick", "revert"].includes(state.operation);
}

/** Whether a rebase stopped at a commit that is still to be made, so that HEAD is another one. */
export function awaitsPick(call: Call): boolean {
  const has = (name: string) => readState(call, name) !== null;
  return has("rebase-merge/stopped-sha") && has("MERGE_MSG") && !has("rebase-merge/amend");
}

export function refuseDuring(
  { operation }: InProgress,
  what: string,
  next = `Finish it, or end it with \`git ${operation} --abort\`.`,
): GitError {
  return new GitError(
    "E_GIT_IN_PROGRESS",
    `A git ${operation} is in progress, which ${what} would break. ${next}`,
  );
}
