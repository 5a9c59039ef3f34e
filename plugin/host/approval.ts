/**
 * Asks the user to allow one action.
 *
 * @module
 */
import type { Context } from "@deepseek-ai/cordis";
import type { EscalationApprover, EscalationOutcome } from "@deepseek-ai/dsh-sandbox";
import type { ToolExecution } from "@deepseek-ai/dsh-tools";

/** Only `allowed-once` is consent. */
export type Approval = EscalationOutcome;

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
