/**
 * Builds the workspace of each call from the host's services.
 *
 * @module
 */
import type { Context } from "@deepseek-ai/cordis";
import type { ToolExecution } from "@deepseek-ai/dsh-tools";
import type { Confinement } from "../../../hashline/lsp/mod.ts";
import type { Row } from "../../../hashline/mod.ts";
import type {
  HashlineContext,
  HashlineServices,
  HashlineSettings,
} from "../../../tools/hashline/mod.ts";
import { isPrinted } from "../../../tools/hashline/text.ts";
import { type Mount, RESULT_BYTES } from "../../adapter.ts";
import { watchFreshResults } from "../../host/cut_results.ts";
import { withNote } from "../../host/notes.ts";
import { type Policy, sessionFolder, sessionPolicy } from "../../host/session.ts";
import { confinedSpawn } from "../../host/spawn.ts";
import { transformWrite } from "../../host/transform.ts";
import { Conversations } from "./conversations.ts";

/** Late errors wait for a result that leaves them room below the size at which the host prunes. */
const CROWDED_CHARACTERS = 7000;

/** Joins the file tools to the host's services, and adds late errors to any tool's result. */
export function mountHashline(
  ctx: Context,
  settings: () => HashlineSettings,
  services: HashlineServices,
): Mount<HashlineContext> {
  const conversations = new Conversations(ctx);
  const onCut = watchFreshResults(ctx);

  async function open(exec: ToolExecution, policy: Policy): Promise<HashlineContext> {
    const { hostFiles } = await import("../../host/files.ts");
    const files = hostFiles(ctx, exec, policy);
    const shown: [path: string, rows: Row[]][] = [];
    const context = await services.open({
      caller: exec.agent ?? ctx,
      mayEdit: !!ctx.tools.get("edit", exec.agent),
      forProgram: exec.parent !== undefined,
      confinement: confinementOf(ctx, exec),
      workspace: {
        ...await conversations.callerOf(exec),
        root: sessionFolder(exec),
        resultBytes: RESULT_BYTES,
        label: exec.name,
        files,
        observations: files,
        // The workspace starts only ripgrep, which cannot write. Nor does the host confine its own.
        spawn: confinedSpawn(ctx, undefined),
        signal: exec.signal,
        transform: async ({ path, displayPath }, text, change) =>
          (await transformWrite(ctx, { exec, path, displayPath, text, ...change }))?.text ?? text,
        onShown: (path, rows) => shown.push([path, rows]),
      },
    });
    onCut(exec, (remaining) => {
      for (const [path, rows] of shown) {
        const hidden = rows.filter((row) => !isPrinted(row, `${remaining}\n`, context.settings));
        context.workspace.retract(path, hidden).catch(() => {});
      }
    });
    return context;
  }

  ctx.on("tools/post-execute", async (exec, result, next) => {
    const decision = await next();
    if (!services.awaitsErrors(exec.agent ?? ctx)) return decision;
    if (JSON.stringify(result.content).length > CROWDED_CHARACTERS) return decision;
    try {
      const text = await services.lateErrors(await open(exec, sessionPolicy(ctx, exec)));
      return text ? withNote(exec, result, decision, text) : decision;
    } catch {
      // The call itself has succeeded, and must not be reported as failed.
      return decision;
    }
  });

  return { ctx, settings, enter: async ({ exec, policy }, work) => work(await open(exec, policy)) };
}

/** Servers outlive a call, so they get the session's policy, never one that a call has won. */
function confinementOf(ctx: Context, exec: ToolExecution): Confinement {
  const policy = sessionPolicy(ctx, exec);
  const confined = policy && policy.mode !== "danger-full-access";
  return {
    spawn: confinedSpawn(ctx, policy),
    policy: confined ? `${policy.mode} ${policy.workspaceRoot}` : undefined,
  };
}
