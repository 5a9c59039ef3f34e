import { joinLines } from "../text.ts";
import { list, shortHash } from "./text.ts";
import { type GitTool, gitTool } from "./tool.ts";
import type { RepositoryInfo } from "./values.ts";

/** The model's text for `git_repo`. */
export function formatRepository(info: RepositoryInfo): string {
  const traits = [
    info.bare && "bare",
    info.shallow && "shallow",
    info.linkedWorktree && "linked worktree",
  ].filter(Boolean);
  return joinLines(
    `root ${info.root}${traits.length > 0 ? ` (${traits.join(", ")})` : ""}`,
    info.branch === null ? "detached" : `branch ${info.branch}`,
    info.head === null ? "no commits" : `HEAD ${shortHash(info.head)}`,
    list(
      info.remotes,
      ({ name, url, pushUrls }) => [`remote ${name} ${url}`, ...pushUrls].join(", push "),
    ) || "no remotes",
    `git ${info.gitVersion}`,
  );
}

/** `git_repo`. */
export const repoTool: GitTool = gitTool({
  name: "git_repo",
  description: "Root, branch, HEAD, remotes. Git tools' paths start at repo.",
  parameters: { type: "object", properties: {} },
  writes: false,
  run: (repository, args) => repository.info(args),
  format: formatRepository,
});
