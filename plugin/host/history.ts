/**
 * What an agent's conversation has held so far.
 *
 * DSH 0.1.2 replaced a session's `events` with `snapshotEvents()`, and later deprecated that. Without
 * either, only the messages that the model still sees can be read, and each answer errs on the side
 * of resetting anchors.
 *
 * @module
 */
import type { Agent } from "@deepseek-ai/dsh-agent";
import type { SessionEvent } from "@deepseek-ai/dsh-session";

function eventsOf({ session }: Agent): readonly SessionEvent[] | undefined {
  const source: { snapshotEvents?(): readonly SessionEvent[]; events?: readonly SessionEvent[] } =
    session;
  return source.snapshotEvents?.() ?? source.events;
}

/** The tools that have been called, once for each call. */
function calledTools(events: readonly SessionEvent[]): string[] {
  return events.flatMap(({ type, data }) => {
    const { name } = data as { name?: unknown };
    return type.startsWith("tool/") && typeof name === "string" ? [name] : [];
  });
}

/** Whether the conversation may have called one of `tools`. */
export function mayHaveCalled(agent: Agent, tools: readonly string[]): boolean {
  const events = eventsOf(agent);
  if (!events) return modelMessages(agent).length > 0;
  return calledTools(events).some((name) => tools.includes(name));
}

/** A small number that grows with each call in the conversation. */
export function progressOf(agent: Agent): number {
  const events = eventsOf(agent);
  return events ? calledTools(events).length : agent.session.seq;
}

/** A message of the model. */
export interface ModelMessage {
  /** Its id, which a fork keeps. */
  id: string;
  /** The place at which the run that holds it was resumed or forked, or 0 if that is unknown. */
  runEnd: number;
}

/** The model's messages, newest first. */
export function modelMessages(agent: Agent): ModelMessage[] {
  const events = eventsOf(agent);
  if (!events) {
    return agent.session.deriveMessages().filter(({ role }) => role === "assistant")
      .map(({ id }) => ({ id, runEnd: 0 })).reverse();
  }
  const messages: ModelMessage[] = [];
  let runEnd = events.length;
  for (const event of events.toReversed()) {
    if (event.type === "session/end-seed") runEnd = event.seq;
    if (event.type === "assistant/message") messages.push({ id: event.data.message.id, runEnd });
  }
  return messages;
}
