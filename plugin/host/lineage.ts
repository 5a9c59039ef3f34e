/**
 * Where an agent comes from: the session above it, and the one that it was forked from.
 *
 * @module
 */
import type { Context } from "@deepseek-ai/cordis";
import type { Agent } from "@deepseek-ai/dsh-agent";
import type { SessionHeader } from "@deepseek-ai/dsh-session";
import { eventsOf } from "./history.ts";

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
