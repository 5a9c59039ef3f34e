import { quotePath } from "../../git/wording.ts";
import { INTEGER, STRING } from "../schema.ts";
import { joinLines } from "../text.ts";
import { formatCommit } from "./text.ts";
import { type GitTool, gitTool } from "./tool.ts";
import type { Commit, Log, LoggedCommit } from "./values.ts";

function formatEntry(commit: LoggedCommit): string {
  const renamed = commit.renamedFrom && ` [renamed from ${quotePath(commit.renamedFrom)}]`;
  return joinLines(formatCommit(commit) + (renamed ?? ""), commit.body);
}

/** The model's text for `git_log`. The day and the author are given where they change. */
export function formatLog({ commits, next, shallow, renamesUnknown }: Log): string {
  const day = (commit?: Commit) => commit?.date.slice(0, 10);
  const rows = commits.map((commit, at) => {
    const sameDay = day(commit) === day(commits[at - 1]);
    if (sameDay && commit.author === commits[at - 1]!.author) return formatEntry(commit);
    return `${sameDay ? "" : `${day(commit)} `}${commit.author}:\n${formatEntry(commit)}`;
  });
  return joinLines(
    joinLines(...rows) || "No commits.",
    next !== null
      ? `[more: skip=${next}]`
      : shallow && "[shallow clone: older commits are missing]",
    renamesUnknown && "[old file contents are missing here, so a rename may not be followed]",
  );
}

/** `git_log`. */
export const logTool: GitTool = gitTool({
  name: "git_log",
  description: "branch: any revision or a..b. count=1 adds the body.",
  parameters: {
    type: "object",
    properties: {
      count: INTEGER,
      skip: INTEGER,
      branch: STRING,
      path: STRING,
    },
  },
  writes: false,
  run: (repository, args) => repository.log(args),
  format: formatLog,
});
