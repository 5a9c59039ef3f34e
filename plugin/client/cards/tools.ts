/**
 * Which card each tool gets.
 *
 * @module
 */
import type { IconName } from "../host/primitives.ts";
import { describeChange } from "./change.tsx";
import { describeDiff } from "./git_diff.tsx";
import { describeBranches, describeLog, describeRepo, describeStatus } from "./git_reads.tsx";
import {
  describeCommit,
  describeFetch,
  describePush,
  describeReset,
  describeStage,
} from "./git_writes.tsx";
import { describeLsp } from "./lsp.tsx";
import { describeRead } from "./read.tsx";
import { describeSearch } from "./search.tsx";
import type { Describe } from "./view.ts";

/** What is particular to one tool's card. */
export interface Tool<Value> {
  icon: IconName;
  describe: Describe<Value>;
  /** The arguments that say what a call is about. `file_path` is always shown. */
  subject: string[];
}

function tool<Value>(icon: IconName, describe: Describe<Value>, ...subject: string[]): Tool<Value> {
  return { icon, describe, subject };
}

/** By the tool's name, which is also the key of its title. */
export const TOOLS = {
  read: tool("Browse", describeRead, "symbol"),
  edit: tool("Edit", describeChange),
  write: tool("Edit", describeChange),
  undo_last_edit: tool("Refresh", describeChange),
  grep: tool("Search", describeSearch, "pattern"),
  ast_grep: tool("Search", describeSearch, "pattern"),
  ast_edit: tool("Edit", describeChange, "pattern"),
  lsp: tool("Code", describeLsp, "operation", "symbol", "action"),
  git_repo: tool("Branch", describeRepo, "repo"),
  git_status: tool("Branch", describeStatus, "repo"),
  git_log: tool("Branch", describeLog, "repo", "branch", "path"),
  git_branch: tool("Branch", describeBranches, "repo"),
  git_diff: tool("Branch", describeDiff, "repo", "base", "target", "path"),
  git_stage: tool("Branch", describeStage, "repo"),
  git_commit: tool("Branch", describeCommit, "message"),
  git_reset: tool("Branch", describeReset, "repo", "mode", "target"),
  git_push: tool("Branch", describePush, "repo", "remote", "branch"),
  git_fetch: tool("Branch", describeFetch, "repo", "remote"),
};
