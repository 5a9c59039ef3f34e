/**
 * What an agent's conversation has held so far.
 *
 * @module
 */
import type { Agent } from "@deepseek-ai/dsh-agent";
import type { SessionEvent } from "@deepseek-ai/dsh-session";

/** The events of an agent's session, oldest first. */
export function eventsOf({ session }: Agent): readonly SessionEvent[] {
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
