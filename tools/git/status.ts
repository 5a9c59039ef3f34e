import { quotePath } from "../../git/wording.ts";
import { joinLines } from "../text.ts";
import { formatChange, formatDistance, list, shortHash } from "./text.ts";
import { type GitTool, gitTool } from "./tool.ts";
import type { Status, StatusChange } from "./values.ts";

function formatEntry(change: StatusChange): string {
  if (change.submodule === null) return formatChange(change);
  return `${formatChange(change)} (${["submodule", ...change.submodule].join(", ")})`;
}

function formatBranch({ branch, head, upstream }: Status): string {
  if (branch === null) return `detached at ${shortHash(head ?? "")}`;
  if (head === null) return `${branch}, no commits`;
  if (upstream === null) return `${branch}, no upstream`;
  return `${branch} -> ${upstream.name}, ${formatDistance(upstream)}`;
}

/** The model's text for `git_status`. */
export function formatStatus(status: Status): string {
  return joinLines(
    formatBranch(status),
    status.operation && `${status.operation} in progress`,
    joinLines(
      list(status.conflicted, ({ path, kind }) => `${quotePath(path)} (${kind})`, "conflicted"),
      list(status.staged, formatEntry, "staged"),
      list(status.unstaged, formatEntry, "unstaged"),
      list(status.untracked, quotePath, "untracked"),
    ) || "clean",
  );
}

/** `git_status`. */
export const statusTool: GitTool = gitTool({
  name: "git_status",
  description: "Branch and changed files.",
  parameters: { type: "object", properties: {} },
  writes: false,
  run: (repository, args) => repository.status(args),
  format: formatStatus,
});
