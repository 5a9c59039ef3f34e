import { BOOLEAN } from "../schema.ts";
import { joinLines } from "../text.ts";
import { formatDistance, list, shortHash } from "./text.ts";
import { type GitTool, gitTool } from "./tool.ts";
import type { Branch, BranchList } from "./values.ts";

function formatBranch({ name, current, hash, upstream }: Branch): string {
  const start = current ? `* ${name}` : name;
  if (hash === null) return `${start}, no commits`;
  return upstream === null ? start : `${start} -> ${upstream.name}, ${formatDistance(upstream)}`;
}

/** The model's text for `git_branch`. */
export function formatBranches({ branches, detached }: BranchList): string {
  const firstRemote = branches.items.find((branch) => branch.remote);
  return joinLines(
    detached && `* detached at ${shortHash(detached)}`,
    list(
      branches,
      (branch) => joinLines(branch === firstRemote && "remote:", formatBranch(branch)),
    ),
  );
}

/** `git_branch`. */
export const branchTool: GitTool = gitTool({
  name: "git_branch",
  description: "List branches. all: remote too.",
  parameters: { type: "object", properties: { all: BOOLEAN } },
  writes: false,
  run: (repository, args) => repository.branches(args),
  format: formatBranches,
});
