/**
 * One request to the model and its reply, kept without the history that the request repeats.
 *
 * @module
 */
import { isDeepStrictEqual } from "node:util";
import type { Message, OfferedTool, Reply, RequestBody } from "../../tests/driver/mod.ts";

/** One request and its reply. */
export interface Exchange {
  /** The system prompt and the tools, where they are not those of the request before. */
  prompt?: { system: string; tools: OfferedTool[] };
  /** How many messages at the start of the request before are here unchanged. */
  kept: number;
  /** The messages after those. */
  added: Message[];
  reply: Reply;
}

/** What is new in a request. Until the host compacts the history, all of `previous` is kept. */
export function whatIsNew(request: RequestBody, previous?: RequestBody): Omit<Exchange, "reply"> {
  const now = split(request);
  const before = previous && split(previous);
  const earlier = before?.history ?? [];
  let kept = 0;
  while (kept < earlier.length && isDeepStrictEqual(earlier[kept], now.history[kept])) kept++;
  const added = now.history.slice(kept);
  const isSamePrompt = isDeepStrictEqual(now.prompt, before?.prompt);
  return isSamePrompt ? { kept, added } : { prompt: now.prompt, kept, added };
}

function split({ messages, tools = [] }: RequestBody) {
  const system = messages.filter(({ role }) => role === "system").map(({ content }) => content);
  return {
    prompt: { system: system.join("\n\n"), tools: tools.map((tool) => tool.function) },
    history: messages.filter(({ role }) => role !== "system"),
  };
}

/** What the model reads for the first time in a request, as plain text under headings. */
export function formatRequest({ prompt, added }: Omit<Exchange, "reply">): string {
  const sections: string[] = [];
  if (prompt) {
    sections.push(`=== system ===\n${prompt.system}`);
    sections.push(`=== tools ===\n${prompt.tools.map((tool) => JSON.stringify(tool)).join("\n")}`);
  }
  const calls = added.flatMap(({ tool_calls = [] }) => tool_calls);
  for (const { role, content, tool_call_id } of added) {
    if (role === "assistant") continue;
    const tool = calls.find(({ id }) => id === tool_call_id)?.function.name;
    sections.push(`=== ${tool ? `result of ${tool}` : role} ===\n${content}`);
  }
  return sections.join("\n");
}

/** What the model wrote: its words, then each call as `NAME JSON`. Reasoning is left out. */
export function formatReply({ content, tool_calls = [] }: Reply): string {
  const calls = tool_calls.map((call) => `${call.function.name} ${call.function.arguments}`);
  return (content ? [content, ...calls] : calls).join("\n");
}
