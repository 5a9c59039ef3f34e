/**
 * Notes that reach the model in code mode too, where a program gets a call's value and the
 * call's text is never shown.
 *
 * @module
 */
import type { UserMessage } from "@deepseek-ai/dsh-session";
import type {
  PostToolDecision,
  ToolExecution,
  ToolExecutionResult,
  ToolRunContext,
} from "@deepseek-ai/dsh-tools";
import type { Caller } from "./session.ts";

const PLUGIN = "dsh-handtools";

/** From this session format on (DSH 0.1.7), a message's source kind names its producer. */
const PRODUCER_KINDS_FORMAT = 4;

/**
 * For a `tools/post-execute` hook: adds `text` as the last line of the result, or as a following
 * message when the model will not see that line.
 *
 * @param decision What `await next()` gave.
 * @returns The decision to return from the hook.
 */
export function withNote(
  exec: ToolExecution,
  result: ToolExecutionResult,
  decision: PostToolDecision,
  text: string,
): PostToolDecision {
  if (exec.parent !== undefined || decision.kind !== "accept" || "value" in decision) {
    const additionalContexts = [...decision.additionalContexts ?? [], noteMessage(exec, text)];
    return { ...decision, additionalContexts };
  }
  // The host joins text blocks with no separator.
  const content = [...decision.content ?? result.content, {
    type: "text" as const,
    text: `\n${text}`,
  }];
  return { ...decision, content };
}

/**
 * For a tool's `execute`: in code mode, delivers `text` after the program ends. Otherwise does
 * nothing, because the rendered result already holds it.
 */
export function noteInCodeMode(exec: ToolRunContext, text: string): void {
  if (exec.parent !== undefined) exec.deferContext(noteMessage(exec, text));
}

/** A message from this plugin, in the form that the caller's session log accepts. */
export function noteMessage({ agent }: Caller, text: string): UserMessage {
  // Each form ruins the other's logs: new hosts fail the turn, and old logs cannot be migrated.
  const source = (agent?.session.header.version ?? 0) >= PRODUCER_KINDS_FORMAT
    ? { kind: `plugin:${PLUGIN}` }
    : { kind: "plugin", plugin: PLUGIN };
  return {
    id: crypto.randomUUID(),
    role: "user",
    content: [{ type: "text", text }],
    source,
  } as UserMessage;
}
