/**
 * Results that the host hides before the model has seen them.
 *
 * @module
 */
import type { Context } from "@deepseek-ai/cordis";
import type { Session } from "@deepseek-ai/dsh-session";
import type { ToolExecution } from "@deepseek-ai/dsh-tools";

/** Told what is left of a result that was cut before the model saw it. */
export type OnCut = (remainingText: string) => void;

/**
 * Watches for fresh results that the host prunes or summarises away under context pressure.
 *
 * @returns The function by which a call asks to be told.
 */
export function watchFreshResults(ctx: Context): (exec: ToolExecution, onCut: OnCut) => void {
  const fresh = new WeakMap<Session, Map<string, { listeners: OnCut[]; seq?: number }>>();
  ctx.on("session/event", (session, event) => {
    const calls = fresh.get(session);
    if (!calls) return;
    if (event.type === "assistant/message") return void fresh.delete(session);
    const { surfaceOp, sourceEventSeqs = [] } = event as {
      surfaceOp?: { op?: string };
      sourceEventSeqs?: number[];
    };
    const isReplacement = surfaceOp?.op === "replace";
    if (event.type === "tool/result") {
      const { source, content } = event.data.message;
      const call = calls.get(source.callId);
      if (call) call.seq = event.seq;
      if (isReplacement) call?.listeners.forEach((onCut) => onCut(textOf(content)));
    } else if (isReplacement) {
      for (const { seq, listeners } of calls.values()) {
        if (sourceEventSeqs.includes(seq!)) listeners.forEach((onCut) => onCut(""));
      }
    }
  });
  return ({ agent, callId, parent }, onCut) => {
    // A program in code mode has the whole value, whatever happens to its own result.
    if (!agent || parent !== undefined) return;
    const calls = fresh.get(agent.session) ?? new Map();
    calls.set(callId, { listeners: [...calls.get(callId)?.listeners ?? [], onCut] });
    fresh.set(agent.session, calls);
  };
}

function textOf(blocks: readonly object[]): string {
  return blocks.map((block: { text?: string; content?: object[] }) =>
    block.text ?? textOf(block.content ?? [])
  ).join("");
}
