/**
 * What the host knows of an agent's past: its lineage, its earlier calls, and results that were
 * hidden before the model saw them.
 *
 * @module
 */
import type { Context } from "@deepseek-ai/cordis";
import type { Agent } from "@deepseek-ai/dsh-agent";
import type { Session, SessionEvent } from "@deepseek-ai/dsh-session";
import type { ToolExecution } from "@deepseek-ai/dsh-tools";

/** Where an agent comes from. */
export interface Lineage {
  /** Its session. */
  id: string;
  /** The topmost session above it that the host can name; for most agents, their own. */
  root: string;
  /** The session whose conversation it began with. */
  forkOf?: string;
}

/** Traces an agent up through sub-agents and forks. */
export function lineageOf(ctx: Context, { session: { header } }: Agent): Lineage {
  let root = header.id;
  for (let parent = header.parentSession; parent;) {
    root = parent;
    parent = ctx.get("sessions")?.get(parent)?.header.parentSession;
  }
  // Later hosts say `isSeeded` instead of giving a length.
  const isFork = !!header.seedLength || !!(header as { isSeeded?: boolean }).isSeeded;
  return { id: header.id, root, forkOf: isFork ? header.parentSession : undefined };
}

/** The tools that an agent's conversation has called so far, once for each call. */
export function calledTools({ session }: Agent): string[] {
  const source: { snapshotEvents?(): readonly SessionEvent[]; events?: readonly SessionEvent[] } =
    session;
  return (source.snapshotEvents?.() ?? source.events ?? []).flatMap(({ type, data }) => {
    const { name } = data as { name?: unknown };
    return type.startsWith("tool/") && typeof name === "string" ? [name] : [];
  });
}

/** Calls `listener` for every present and future agent, and `onGone` when one is disposed. */
export function onAgents(
  ctx: Context,
  listener: (agent: Agent) => void,
  onGone: (agent: Agent) => void,
): void {
  ctx.agents.list().forEach(listener);
  ctx.on("agent/created", ({ agent }) => listener(agent));
  ctx.on("agent/disposed", ({ agent }) => onGone(agent));
}

/** The folder for a row's own state under DSH's home, if the host has one. */
export function stateFolder(ctx: Context, name: string): string | undefined {
  const homePath: ((...segments: string[]) => string) | undefined = ctx.get("dshHomePath");
  return homePath?.("dsh-handtools", name);
}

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
