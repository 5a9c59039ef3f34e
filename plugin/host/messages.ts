/**
 * Which of the model's messages a call belongs to.
 *
 * @module
 */
import type { Context } from "@deepseek-ai/cordis";
import type { Session } from "@deepseek-ai/dsh-session";
import type { ToolExecution } from "@deepseek-ai/dsh-tools";

/**
 * Follows the model's messages.
 *
 * @returns A function that gives the place of the latest one, and whether it made a call itself.
 */
export function watchMessages(
  ctx: Context,
): (exec: ToolExecution) => { message?: number; sentTogether: boolean } {
  const latest = new WeakMap<Session, { seq: number; calls: Set<string> }>();
  ctx.on("session/event", (session, event) => {
    if (event.type === "assistant/message") {
      latest.set(session, { seq: event.seq, calls: new Set() });
    } else if (event.type === "tool/call") latest.get(session)?.calls.add(event.data.callId);
  });
  return ({ agent, callId, parent }) => {
    const message = agent && latest.get(agent.session);
    return {
      message: message?.seq,
      sentTogether: parent === undefined && !!message?.calls.has(callId),
    };
  };
}
