import { BOOLEAN, STRING, STRINGS } from "../schema.ts";
import { joinLines } from "../text.ts";
import { areJustNamed, formatCommit, formatFile, formatWarnings, list, shortHash } from "./text.ts";
import { type GitTool, gitTool } from "./tool.ts";
import type { CommitResult } from "./values.ts";

/** The model's text for `git_commit`. */
export function formatCommitResult(
  result: CommitResult,
  { paths, description }: { paths?: string[]; description?: string },
): string {
  const { commit, branch, amended, files, added, removed, warnings } = result;
  const verb = amended === null ? "Committed" : `Amended ${shortHash(amended)}`;
  return joinLines(
    `${verb} on ${branch ?? "a detached HEAD"}: ${formatCommit(commit)}`,
    areJustNamed(files, paths)
      ? `Those ${files.total} files: +${added} -${removed}`
      : list(files, formatFile) || "No file changed.",
    formatWarnings(warnings),
    description && "description is not in the commit: a body goes in message.",
  );
}

/** `git_commit`. */
export const commitTool: GitTool = gitTool({
  name: "git_commit",
  description: "Commit what is staged, or just paths (even unstaged).",
  parameters: {
    type: "object",
    properties: {
      message: STRING,
      paths: STRINGS,
      amend: BOOLEAN,
      allow_empty: BOOLEAN,
      confirm: BOOLEAN,
    },
    required: ["message"],
  },
  // Elsewhere this only explains a call. Here it may be meant as the body, so the result says so.
  alsoAccepts: { description: STRING },
  writes: true,
  run: (repository, { allow_empty, ...args }) =>
    repository.commit({ ...args, allowEmpty: allow_empty }),
  format: formatCommitResult,
});
