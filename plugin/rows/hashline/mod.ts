/**
 * The `hashline` row: replaces the built-in `read`, `edit`, `write` and `grep` for every agent, and
 * adds undo, structural search and language servers.
 *
 * @module
 */
import { existsSync } from "node:fs";
import type { Context } from "@deepseek-ai/cordis";
import type Schema from "@deepseek-ai/schemastery";
import {
  HASHLINE_SETTINGS,
  hashlineGuidance,
  HashlineServices,
  type HashlineSettings,
  hashlineTools,
} from "../../../tools/hashline/mod.ts";
import { toDefinition } from "../../adapter.ts";
import { equipAgents } from "../../host/agents.ts";
import { offersEscalation } from "../../host/escalation.ts";
import { editable, liveSettings, type RowConfig } from "../../host/settings.ts";
import type { SettingProblem } from "../../setting_problem.ts";
import { mountHashline } from "./mount.ts";

/** The built-in that an agent needs to get each new tool. The others need their namesakes. */
const REQUIRES: Record<string, string> = {
  undo_last_edit: "edit",
  ast_grep: "grep",
  ast_edit: "edit",
  lsp: "read",
};

/** The host's other ways to edit. They know nothing of anchors, undo or checks. */
const OTHER_EDITORS = ["str_replace_editor", "apply_patch"];

/** The row's id, and its settings namespace. */
export const name = "hashline";

/** The services that the row needs. */
export const inject: string[] = ["tools", "systemPrompt", "agents", "fs"];

/** The row's options. */
export const Config: Schema<Partial<HashlineSettings>, RowConfig<HashlineSettings>> = editable(
  HASHLINE_SETTINGS,
);

/** Loads the row. */
export function apply(ctx: Context, config: RowConfig<HashlineSettings>): void {
  const settings = liveSettings(ctx, name, HASHLINE_SETTINGS, config, {
    onChange: (current, previous) => services.onSettingsChange(current, previous),
    inspect: findMissingGrammars,
  });
  const services: HashlineServices = new HashlineServices(settings);
  ctx.effect(() => () => services.close());
  const mount = mountHashline(ctx, settings, services);

  const isOffered = offersEscalation(ctx);
  equipAgents(ctx, (agent) => ({
    tools: hashlineTools(settings()).map((tool) => ({
      requires: REQUIRES[tool.name] ?? tool.name,
      tool: toDefinition(tool, mount, isOffered(agent)),
    })),
    sections: [
      { requires: "read", replaces: "read", text: () => hashlineGuidance(settings()) },
      ...(["grep", "edit", "write"] as const)
        .map((tool) => ({ requires: tool, replaces: tool, text: "" })),
    ],
    hide: OTHER_EDITORS.map((name) => ({ name, requires: "edit" })),
  }));
}

function findMissingGrammars({ astGrammars }: HashlineSettings): SettingProblem[] {
  return astGrammars.filter(({ path }) => !existsSync(path))
    .map(({ name, path }) => ({ key: "astGrammars", kind: "missing", entry: name, detail: path }));
}
