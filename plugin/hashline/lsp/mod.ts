/**
 * The `lsp` tool, and the check that reports the errors which a write introduced.
 *
 * @module
 */
import type { ToolDefinition, ToolExecution } from "@deepseek-ai/dsh-tools";
import type { Confinement, LanguageServers, LspClient } from "../../../hashline/lsp/mod.ts";
import { isChange, LSP_OPERATIONS, type LspOperation } from "../../../hashline/lsp/results.ts";
import { CodedError } from "../../../support/coded_error.ts";
import { withNote } from "../../host/notes.ts";
import { sessionFolder, sessionPolicy } from "../../host/session.ts";
import { confinedSpawn } from "../../host/spawn.ts";
import type { Extension, Toolkit } from "../extension.ts";
import { SEARCH_OUTPUT } from "../output_schemas.ts";
import { formatFindings } from "../text.ts";
import { hashlineTool } from "../tool.ts";
import { formatLsp } from "./text.ts";

/** Late errors wait for a result that leaves them room below the host's limit. */
const CROWDED_CHARACTERS = 7000;

/** Adds language servers to the `hashline` row. Nothing is loaded before the tool's first call. */
export function lspExtension(kit: Toolkit): Extension {
  const { ctx } = kit;
  /** By agent. */
  const clients = new WeakMap<object, LspClient>();
  let loaded: { servers: LanguageServers; create(): LspClient } | undefined;
  let unloaded = false;
  ctx.effect(() => () => {
    unloaded = true;
    return loaded?.servers.close();
  });

  function clientOf({ agent }: ToolExecution): LspClient {
    const key = agent ?? ctx;
    if (!clients.has(key)) clients.set(key, loaded!.create());
    return clients.get(key)!;
  }

  /** Servers outlive a call, so they get the session's policy, never one that a call has won. */
  function confinementOf(exec: ToolExecution): Confinement {
    const policy = sessionPolicy(ctx, exec);
    const confined = policy && policy.mode !== "danger-full-access";
    return {
      spawn: confinedSpawn(ctx, policy),
      policy: confined ? `${policy.mode} ${policy.workspaceRoot}` : undefined,
    };
  }

  const tool: ToolDefinition = hashlineTool(kit, {
    name: "lsp",
    description: "Ask the language server about the symbol on an anchored line. Rows are " +
      "editable; changes are one undo step. symbols lists a file, or searches by symbol. " +
      "code_actions lists; action applies one.",
    parameters: {
      operation: { type: "string", required: true, enum: LSP_OPERATIONS },
      file_path: { type: "string" },
      anchor: { type: "string" },
      symbol: { type: "string", description: "Name as written" },
      new_name: { type: "string" },
      action: { type: "string" },
      skip: { type: "integer" },
    },
    writes: true,
    output: SEARCH_OUTPUT,
    isConcurrencySafe: ({ operation, action }) =>
      !isChange({ operation: operation as LspOperation, action }),
    paths: (args) => [args.file_path],
    async run(workspace, { file_path, new_name, ...args }, exec) {
      const request = { ...args, path: file_path, newName: new_name };
      if (isChange(request) && !kit.mayEdit(exec)) {
        throw new CodedError(
          "E_LSP_DENIED",
          "This agent may not edit files, so nothing was changed. Report what should change.",
        );
      }
      const { LanguageServers, LspClient } = await import("../../../hashline/lsp/mod.ts");
      if (!loaded) {
        const servers = new LanguageServers(kit.settings);
        loaded = { servers, create: () => new LspClient(servers) };
        if (unloaded) await servers.close();
      }
      return await clientOf(exec).request(workspace, request, confinementOf(exec));
    },
    format: formatLsp,
  });

  ctx.on("tools/post-execute", async (exec, result, next) => {
    const decision = await next();
    const client = clients.get(exec.agent ?? ctx);
    if (!client?.awaitsErrors || JSON.stringify(result.content).length > CROWDED_CHARACTERS) {
      return decision;
    }
    try {
      const text = formatFindings(await client.late(await kit.workspace(exec, {})), kit.settings());
      return text ? withNote(exec, result, decision, text) : decision;
    } catch {
      // The call itself has succeeded, and must not be reported as failed.
      return decision;
    }
  });

  return {
    tools: [{
      requires: "read",
      enabled: () => kit.settings().lsp,
      tool: {
        ...tool,
        // Only a change belongs among the files that the host says a turn has changed.
        presentCall(args) {
          const view = tool.presentCall!(args);
          return view?.card !== "generic" || isChange(Object(args))
            ? view
            : { ...view, kind: "search" };
        },
      },
    }],
    check: (exec) =>
      loaded &&
      ((files, signal) =>
        clientOf(exec).check({ root: sessionFolder(exec), signal }, files, confinementOf(exec))),
    // Reading the settings stops the servers that they have switched off or replaced.
    onSettingsChange: () => loaded?.servers.settings(),
  };
}
