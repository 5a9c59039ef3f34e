/**
 * Where a call runs and what it may write. The host's own defaults follow the server's launch
 * folder, so pass these to `ctx.fs` and to `confinedSpawn` every time.
 *
 * @module
 */
import process from "node:process";
import type { Context } from "@deepseek-ai/cordis";
import type { SandboxExecutionPolicy } from "@deepseek-ai/dsh-sandbox";
import type {} from "@deepseek-ai/dsh-sandbox-policy";
import type { ToolExecution } from "@deepseek-ai/dsh-tools";
import { canAsk } from "./approval.ts";

/** Whether someone could approve a wider mode. A symbol, as the host is handed the same object. */
export const CAN_ESCALATE: unique symbol = Symbol("can escalate");

/** A sandbox mode with its workspace, or `undefined` on a host that has no sandbox. */
export type Policy = SandboxExecutionPolicy & { [CAN_ESCALATE]?: boolean } | undefined;

/** A tool call, or just `{ agent }`. */
export type Caller = Pick<ToolExecution, "agent">;

/** The calling session's folder, or the process's when it has none. */
export function sessionFolder({ agent }: Caller): string {
  if (!agent) return process.cwd();
  // From DSH 0.2.1 on, a session can move, and its header keeps only where it began.
  const moved: { get(session: object): string } | undefined = agent.ctx.get("workingDirectory");
  return moved?.get(agent.session) ?? agent.session.header.cwd ?? process.cwd();
}

/** The calling session's sandbox policy. Users change it mid-session, so ask on each call. */
export function sessionPolicy(ctx: Context, { agent }: Caller): Policy {
  const policy = ctx.get("sandboxPolicy")?.resolve(agent ? { session: agent.session } : {});
  return policy &&
    { ...policy, [CAN_ESCALATE]: policy.mode !== "danger-full-access" && canAsk(ctx, agent) };
}
