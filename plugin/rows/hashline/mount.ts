/**
 * Builds the workspace of each call from the host's services.
 *
 * @module
 */
import type { Context } from "@deepseek-ai/cordis";
import type { ToolExecution } from "@deepseek-ai/dsh-tools";
import type { Confinement } from "../../../hashline/lsp/mod.ts";
import type { Row } from "../../../hashline/mod.ts";
import { CodedError } from "../../../support/coded_error.ts";
import type {
  HashlineContext,
  HashlineServices,
  HashlineSettings,
} from "../../../tools/hashline/mod.ts";
import { isPrinted } from "../../../tools/hashline/text.ts";
import { type DshCall, type Mount, RESULT_BYTES } from "../../adapter.ts";
import { hasTool } from "../../host/agents.ts";
import { watchFreshResults } from "../../host/cut_results.ts";
import { watchFolders } from "../../host/instructions.ts";
import { withNote } from "../../host/notes.ts";
import { sessionFolder, sessionPolicy } from "../../host/session.ts";
import { confinedSpawn } from "../../host/spawn.ts";
import { transformWrite } from "../../host/transform.ts";
import { windowsDenial } from "../../host/windows_sandbox.ts";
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
  const tellOfFolders = watchFolders(ctx);

  /** Does `work` in a workspace, and then tells the host which files it showed or changed. */
  async function enter<Result>(
    { exec, policy, writes }: DshCall,
    work: (context: HashlineContext) => Promise<Result>,
  ): Promise<Result> {
    const touched = new Set<string>();
    try {
      return await work(await open({ exec, policy, writes }, touched));
    } catch (error) {
      if (!(error instanceof CodedError && error.code.startsWith("E_LSP"))) throw error;
      throw windowsDenial(sessionPolicy(ctx, exec), error.message, false) ?? error;
    } finally {
      await tellOfFolders(exec, touched, writes);
    }
  }

  async function open({ exec, policy, writes }: DshCall, touched: Set<string>) {
    const { hostFiles } = await import("../../host/files.ts");
    const files = hostFiles(ctx, exec, policy);
    const shown: [path: string, rows: Row[]][] = [];
    const context = await services.open({
      caller: exec.agent ?? ctx,
      mayEdit: hasTool(ctx, exec.agent, "edit"),
      forProgram: exec.parent !== undefined,
      confinement: confinementOf(ctx, exec),
      workspace: {
        ...await conversations.callerOf(exec),
        root: sessionFolder(exec),
        resultBytes: RESULT_BYTES,
        label: exec.name,
        files,
        observations: {
          announce: files.announce,
          record(file, version) {
            if (writes || version !== undefined) touched.add(file.path);
            files.record(file, version);
          },
        },
        // The workspace starts only ripgrep, which cannot write. Nor does the host confine its own.
        spawn: confinedSpawn(ctx, undefined),
        signal: exec.signal,
        transform: async ({ path, displayPath }, text, change) =>
          (await transformWrite(ctx, { exec, path, displayPath, text, ...change }))?.text ?? text,
        onShown(path, rows) {
          touched.add(path);
          shown.push([path, rows]);
        },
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
      const call = { exec, policy: sessionPolicy(ctx, exec), writes: false };
      const text = await enter(call, (context) => services.lateErrors(context));
      return text ? withNote(exec, result, decision, text) : decision;
    } catch {
      // The call itself has succeeded, and must not be reported as failed.
      return decision;
    }
  });

  return { ctx, settings, enter };
}

/** Servers outlive a call, so they get the session's policy, never one that a call has won. */
function confinementOf(ctx: Context, exec: ToolExecution): Confinement {
  const policy = sessionPolicy(ctx, exec);
  const confined = policy && policy.mode !== "danger-full-access";
  // Later hosts let a session write in further folders.
  const { additionalWritableRoots = [] }: { additionalWritableRoots?: string[] } = Object(policy);
  return {
    spawn: confinedSpawn(ctx, policy),
    policy: confined
      ? [policy.mode, policy.workspaceRoot, ...additionalWritableRoots].join(" ")
      : undefined,
  };
}
