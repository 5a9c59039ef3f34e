/**
 * The `hashline` row: replaces the built-in `read`, `edit`, `write` and `grep` for every agent, and
 * adds undo, structural search and language servers.
 *
 * @module
 */
import type { Context } from "@deepseek-ai/cordis";
import { equipAgents } from "../host/agents.ts";
import { escalatedPolicy } from "../host/escalation.ts";
import { watchFreshResults } from "../host/history.ts";
import { editable, liveSettings, type RowConfig } from "../host/settings.ts";
import { type Config as Options, schema } from "./config.ts";
import { Conversations } from "./conversations.ts";
import { editTool } from "./edit.ts";
import type { Extension, Toolkit } from "./extension.ts";
import { grepTool } from "./grep.ts";
import { lspExtension } from "./lsp/mod.ts";
import { readTool } from "./read.ts";
import { syntaxExtension } from "./syntax/mod.ts";
import { undoTool } from "./undo.ts";
import { writeTool } from "./write.ts";

/** The row's id, and its settings namespace. */
export const name = "hashline";

/** The services that the row needs. */
export const inject: string[] = ["tools", "systemPrompt", "agents", "fs"];

/** The row's options. */
export const Config: ReturnType<typeof editable<Partial<Options>, Options>> = editable(schema);

/** Loads the row. */
export function apply(ctx: Context, config: RowConfig<Options>): void {
  const settings = liveSettings(ctx, name, schema, config, (current, previous) => {
    for (const extension of extensions) extension.onSettingsChange?.(current, previous);
    agents.refresh();
  });
  const conversations = new Conversations(ctx);
  const watch = watchFreshResults(ctx);
  const kit: Toolkit = {
    ctx,
    settings,
    mayEdit: ({ agent }) => !!ctx.tools.get("edit", agent),
    outliner: async (document, signal) =>
      await extensions.find(({ outliner }) => outliner)?.outliner?.(document, signal),
    async workspace(exec, args) {
      const policy = await escalatedPolicy(ctx, exec, args);
      const { openWorkspace } = await import("./workspaces.ts");
      const { workspace, onCut } = openWorkspace(kit, exec, policy, {
        ...await conversations.seatOf(exec),
        checks: extensions.flatMap((extension) => extension.check?.(exec) ?? []),
      });
      watch(exec, onCut);
      return workspace;
    },
  };
  const extensions: Extension[] = [syntaxExtension(kit), lspExtension(kit)];

  const guidance = () =>
    "Use read and grep, not the shell, to see files. A row is " +
    `anchor:line${settings().separator}text; long reads number only every tenth row. ` +
    "An anchor follows its line as others change, so edit again without rereading, " +
    "and batch edits across files in one call.";
  const agents = equipAgents(ctx, {
    tools: [
      { requires: "read", tool: () => readTool(kit, settings().ast) },
      { requires: "grep", tool: grepTool(kit) },
      { requires: "edit", tool: editTool(kit) },
      { requires: "write", tool: writeTool(kit) },
      { requires: "edit", tool: undoTool(kit) },
      ...extensions.flatMap((extension) => extension.tools ?? []),
    ],
    sections: [
      { requires: "read", replaces: "read", text: guidance },
      ...(["grep", "edit", "write"] as const)
        .map((tool) => ({ requires: tool, replaces: tool, text: "" })),
      ...extensions.flatMap((extension) => extension.sections ?? []),
    ],
  });
}
