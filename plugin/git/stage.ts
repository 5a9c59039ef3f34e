import { areJustNamed, formatChange, formatWarnings, lines, list } from "./text.ts";
import { type GitTool, gitTool } from "./tool.ts";
import type { StageResult } from "./values.ts";

/** The model's text for `git_stage`. */
export function formatStage(
  { action, files, snapshot, warnings }: StageResult,
  { paths }: { paths: string[] },
): string {
  return lines(
    areJustNamed(files, paths)
      ? `Those ${files.total} files are ${action}.`
      : list(files, formatChange, action) ||
        `Nothing left to ${action.slice(0, -1)} in these paths.`,
    snapshot && `The earlier staged content is kept in ${snapshot}.`,
    formatWarnings(warnings),
  );
}

/** `git_stage`. */
export const stageTool: GitTool = gitTool({
  name: "git_stage",
  description: "Stage or unstage files or folders.",
  parameters: {
    paths: { type: "array", items: { type: "string" }, required: true },
    unstage: { type: "boolean" },
  },
  writes: true,
  run: (repository, args) => repository.stage(args),
  format: formatStage,
});
