/**
 * The `git-tools` row: ten git tools that cannot lose work. It can be named alone in an agent preset.
 *
 * Loading it touches neither git nor the library, so a machine without git still boots.
 *
 * @module
 */
import type { Context } from "@deepseek-ai/cordis";
import type Schema from "@deepseek-ai/schemastery";
import { GIT_SETTINGS, GIT_TOOLS, type GitSettings } from "../../../tools/git/mod.ts";
import { toDefinition } from "../../adapter.ts";
import { registerTools } from "../../host/agents.ts";
import { offersEscalation } from "../../host/escalation.ts";
import { editable, liveSettings, type RowConfig } from "../../host/settings.ts";
import { mountGit } from "./mount.ts";

/** The row's id, and its settings' namespace. */
export const name = "git-tools";

/** The services without which the row cannot load. The others are looked up by each call. */
export const inject: string[] = ["tools"];

/** The row's options. */
export const Config: Schema<Partial<GitSettings>, RowConfig<GitSettings>> = editable(GIT_SETTINGS);

/** Registers the tools until the row is unloaded. */
export function apply(ctx: Context, config: RowConfig<GitSettings>): void {
  const mount = mountGit(ctx, liveSettings(ctx, name, GIT_SETTINGS, config));
  const isOffered = offersEscalation(ctx);
  registerTools(ctx, (agent) => {
    const escalates = isOffered(agent, mount);
    return GIT_TOOLS.map((tool) => toDefinition(tool, mount, escalates));
  });
}
