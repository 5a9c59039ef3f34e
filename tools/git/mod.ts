/**
 * Ten git tools that cannot lose work. Importing them touches neither git nor the library.
 *
 * @module
 */
import { branchTool } from "./branch.ts";
import { commitTool } from "./commit.ts";
import { diffTool } from "./diff.ts";
import { fetchTool } from "./fetch.ts";
import { logTool } from "./log.ts";
import { pushTool } from "./push.ts";
import { repoTool } from "./repo.ts";
import { resetTool } from "./reset.ts";
import { stageTool } from "./stage.ts";
import { statusTool } from "./status.ts";
import type { GitTool } from "./tool.ts";

export { Repositories } from "./repositories.ts";
export { GIT_SETTINGS, type GitSettings } from "./settings.ts";
export type { GitContext, GitTool } from "./tool.ts";

/** The git tools, in the order in which they are offered. */
export const GIT_TOOLS: readonly GitTool[] = [
  repoTool,
  statusTool,
  logTool,
  branchTool,
  diffTool,
  stageTool,
  commitTool,
  resetTool,
  pushTool,
  fetchTool,
];
