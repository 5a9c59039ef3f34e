import { quotePath } from "../../git/wording.ts";
import { BOOLEAN, STRING } from "../schema.ts";
import { joinLines } from "../text.ts";
import { formatCommit, list } from "./text.ts";
import { type GitTool, gitTool } from "./tool.ts";
import type { ResetResult } from "./values.ts";

/** The model's text for `git_reset`. */
export function formatReset(result: ResetResult): string {
  const { mode, undo, branch, to, dropped, discarded, snapshot } = result;
  const position = `${branch ?? "HEAD"} ${
    to === null ? "has no commits" : `is at ${formatCommit(to)}`
  }`;
  if (snapshot === null) return `Nothing to ${undo ? "undo" : "reset"}: ${position}`;
  const what = undo ? `Undid a ${mode} reset` : `Reset (${mode})`;
  return joinLines(
    `${what}: ${position}`,
    list(dropped, formatCommit, "commits taken off"),
    list(
      discarded,
      quotePath,
      mode === "hard" ? "uncommitted work replaced" : "staged content replaced",
    ),
    `To reverse this: undo=true (after another reset, with target=${snapshot}).`,
  );
}

/** `git_reset`. */
export const resetTool: GitTool = gitTool({
  name: "git_reset",
  description: "Default: mixed, to HEAD. hard needs confirm. undo reverses the last reset.",
  parameters: {
    type: "object",
    properties: {
      mode: { type: "string", enum: ["soft", "mixed", "hard"] },
      target: STRING,
      confirm: BOOLEAN,
      undo: BOOLEAN,
    },
  },
  writes: true,
  run: (repository, args) =>
    args.undo ? repository.undoReset({ ...args, snapshot: args.target }) : repository.reset(args),
  format: formatReset,
});
