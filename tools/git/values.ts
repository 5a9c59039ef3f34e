/**
 * The git tools' values. Each is bounded, strict JSON, and is also the tool's card data.
 *
 * A refusal is an error, which has no card data: its text says what would be lost.
 *
 * @module
 */
import type {
  BranchList,
  CommitResult,
  Diff,
  FetchResult,
  Log,
  PushResult,
  RepositoryInfo,
  ResetResult,
  StageResult,
  Status,
} from "../../git/types.ts";

export type * from "../../git/types.ts";

/** The value of each git tool, by its name. */
export interface GitValues {
  /** Where the repository is. */
  git_repo: RepositoryInfo;
  /** The working tree and the index. */
  git_status: Status;
  /** A page of history. */
  git_log: Log;
  /** The branches. */
  git_branch: BranchList;
  /** A page of a diff. */
  git_diff: Diff;
  /** What was staged or unstaged. */
  git_stage: StageResult;
  /** The new commit. */
  git_commit: CommitResult;
  /** What a reset or its undoing did. */
  git_reset: ResetResult;
  /** What was pushed. */
  git_push: PushResult;
  /** What was fetched. */
  git_fetch: FetchResult;
}

/** The name of a git tool. */
export type GitToolName = keyof GitValues;
