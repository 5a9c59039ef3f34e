/**
 * Asks the user to allow one action.
 *
 * @module
 */
import type { Context } from "@deepseek-ai/cordis";
import type { EscalationApprover, EscalationOutcome } from "@deepseek-ai/dsh-sandbox";
import type { ToolExecution } from "@deepseek-ai/dsh-tools";
import type { Agent } from "@deepseek-ai/dsh-agent";

/** Only `allowed-once` is consent. */
export type Approval = EscalationOutcome;

/**
 * Whether a request of this agent would reach anyone. The host cannot be asked that, so this reads
 * the session's approval policy and looks for a listener. Where it cannot tell, it says yes.
 */
export function canAsk(ctx: Context, agent: Agent | undefined): boolean {
  const approver: { effectivePolicy?(session: object): string } | undefined = ctx.get("approval");
  if (!approver || !agent || approver.effectivePolicy?.(agent.session) === "never") return false;
  const listeners: Record<string, unknown[] | undefined> | undefined = ctx.events._hooks;
  return listeners === undefined || (listeners["approval/request"]?.length ?? 0) > 0;
}

/**
 * Shows `reason` to the user and waits for the answer.
 *
 * Headless runs answer `unavailable`. Sub-agents and `danger-full-access` sessions answer
 * `rejected` without asking anyone, so an action that needs approval is closed to them.
 */
export async function requestApproval(
  ctx: Context,
  exec: ToolExecution,
  reason: string,
): Promise<Approval> {
  const approver: EscalationApprover | undefined = ctx.get("approval");
  const { agent, name: toolName, callId, signal } = exec;
  if (!approver || !agent) return "unavailable";
  return await approver.request({ agent, toolName, callId, reason, signal });
}
