/**
 * The `git-tools` row: ten git tools that cannot lose work. It can be named alone in an agent preset.
 *
 * Loading it touches neither git nor the library, so a machine without git still boots.
 *
 * @module
 */
import type { Context } from "@deepseek-ai/cordis";
import type Schema from "@deepseek-ai/schemastery";
import { registerTools } from "../host/agents.ts";
import { editable, liveSettings, type RowConfig } from "../host/settings.ts";
import { createAccess } from "./access.ts";
import { branchTool } from "./branch.ts";
import { commitTool } from "./commit.ts";
import { Config as Settings } from "./config.ts";
import { diffTool } from "./diff.ts";
import { fetchTool } from "./fetch.ts";
import { logTool } from "./log.ts";
import { pushTool } from "./push.ts";
import { repoTool } from "./repo.ts";
import { resetTool } from "./reset.ts";
import { stageTool } from "./stage.ts";
import { statusTool } from "./status.ts";

const TOOLS = [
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

/** The row's id, and its settings' namespace. */
export const name = "git-tools";

/** The services without which the row cannot load. The others are looked up by each call. */
export const inject: string[] = ["tools"];

/** The row's options. */
export const Config: Schema<Partial<Settings>, RowConfig<Settings>> = editable(Settings);

/** Registers the tools until the row is unloaded. */
export function apply(ctx: Context, config: RowConfig<Settings>): void {
  const access = createAccess(ctx, liveSettings(ctx, name, Settings, config));
  registerTools(ctx, TOOLS.map((tool) => tool(access)));
}
