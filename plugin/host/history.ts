/**
 * What the host knows of an agent's past: its lineage, its earlier calls, and results that were
 * hidden before the model saw them.
 *
 * @module
 */
import type { Context } from "@deepseek-ai/cordis";
import type { Agent } from "@deepseek-ai/dsh-agent";
import type { Session, SessionEvent, SessionHeader } from "@deepseek-ai/dsh-session";
import type { ToolExecution } from "@deepseek-ai/dsh-tools";

/** The topmost session above an agent, through sub-agents and forks; for most agents, their own. */
export async function rootOf(ctx: Context, { session }: Agent): Promise<string> {
  let stored: SessionHeader[] | undefined;
  let { id, parentSession } = session.header;
  while (parentSession) {
    id = parentSession;
    const header = ctx.get("sessions")?.get(id)?.header ??
      (stored ??= await storedHeaders(ctx)).find((header) => header.id === id);
    parentSession = header?.parentSession;
  }
  return id;
}

async function storedHeaders(ctx: Context): Promise<SessionHeader[]> {
  const entries: (SessionHeader | { header: SessionHeader })[] =
    await ctx.get("sessionPersistence")?.list?.().catch(() => []) ?? [];
  return entries.map((entry) => "header" in entry ? entry.header : entry);
}

/** For a fork, the session whose conversation it began with and the events that they share. */
export function originOf(agent: Agent): { forkOf?: string; forkAt?: number } {
  const { parentSession, seedLength, isSeeded }: SessionHeader & { isSeeded?: boolean } =
    agent.session.header;
  // Later hosts say `isSeeded` instead of giving a length.
  const forkAt = seedLength ?? (isSeeded ? eventsOf(agent).length : 0);
  return forkAt ? { forkOf: parentSession, forkAt } : {};
}

function eventsOf({ session }: Agent): readonly SessionEvent[] {
  const source: { snapshotEvents?(): readonly SessionEvent[]; events?: readonly SessionEvent[] } =
    session;
  return source.snapshotEvents?.() ?? source.events ?? [];
}

/** The tools that an agent's conversation has called so far, once for each call. */
export function calledTools(agent: Agent): string[] {
  return eventsOf(agent).flatMap(({ type, data }) => {
    const { name } = data as { name?: unknown };
    return type.startsWith("tool/") && typeof name === "string" ? [name] : [];
  });
}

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
