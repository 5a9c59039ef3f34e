import {
  areJustNamed,
  formatCommit,
  formatFile,
  formatWarnings,
  lines,
  list,
  shortHash,
} from "./text.ts";
import { type GitTool, gitTool } from "./tool.ts";
import type { CommitResult } from "./values.ts";

/** The model's text for `git_commit`. */
export function formatCommitResult(result: CommitResult, { paths }: { paths?: string[] }): string {
  const { commit, branch, amended, files, added, removed, warnings } = result;
  const verb = amended === null ? "Committed" : `Amended ${shortHash(amended)}`;
  return lines(
    `${verb} on ${branch ?? "a detached HEAD"}: ${formatCommit(commit)}`,
    areJustNamed(files, paths)
      ? `Those ${files.total} files: +${added} -${removed}`
      : list(files, formatFile) || "No file changed.",
    formatWarnings(warnings),
  );
}

/** `git_commit`. */
export const commitTool: GitTool = gitTool({
  name: "git_commit",
  description: "Commit what is staged, or just paths (no staging needed, even for new files).",
  parameters: {
    message: { type: "string", required: true },
    paths: { type: "array", items: { type: "string" } },
    amend: { type: "boolean" },
    allow_empty: { type: "boolean" },
    confirm: { type: "boolean" },
  },
  writes: true,
  run: (repository, { allow_empty, ...args }) =>
    repository.commit({ ...args, allowEmpty: allow_empty }),
  format: formatCommitResult,
});
