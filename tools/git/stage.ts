import { BOOLEAN, STRINGS } from "../schema.ts";
import { joinLines } from "../text.ts";
import { areJustNamed, formatChange, formatWarnings, list } from "./text.ts";
import { type GitTool, gitTool } from "./tool.ts";
import type { StageResult } from "./values.ts";

/** The model's text for `git_stage`. */
export function formatStage(
  { action, files, snapshot, warnings }: StageResult,
  { paths }: { paths: string[] },
): string {
  return joinLines(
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
  description: "Stage files or folders.",
  parameters: {
    type: "object",
    properties: {
      paths: STRINGS,
      unstage: BOOLEAN,
    },
    required: ["paths"],
  },
  writes: true,
  run: (repository, args) => repository.stage(args),
  format: formatStage,
});
