/**
 * Translates between Anthropic's Messages and the form in which scripts see a conversation.
 *
 * @module
 */
import type { Message, OfferedTool, Reply, RequestBody } from "./conversation.ts";

type Block =
  | { type: "text"; text: string }
  | { type: "thinking"; thinking: string }
  | { type: "tool_use"; id: string; name: string; input: unknown }
  | { type: "tool_result"; tool_use_id: string; content?: Content };

type Content = string | Block[];

/** The body of a request to `/v1/messages`. */
export interface MessagesBody {
  system?: Content;
  messages: { role: "system" | "user" | "assistant"; content: Content }[];
  tools?: { name: string; description: string; input_schema: OfferedTool["parameters"] }[];
}

/** Reads a request. Each result, and each text from the user's side, becomes a message of its own. */
export function fromMessages({ system, messages, tools, ...options }: MessagesBody): RequestBody {
  return {
    ...options,
    messages: [{ role: "system", content: textOf(system) }, ...messages.flatMap(split)],
    tools: tools?.map(({ name, description, input_schema: parameters }) => ({
      type: "function",
      function: { name, description, parameters },
    })),
  };
}

function split({ role, content }: MessagesBody["messages"][number]): Message[] {
  const blocks = blocksOf(content);
  if (role !== "assistant") {
    return blocks.flatMap((block): Message[] => {
      if (block.type === "text") return [{ role, content: block.text }];
      if (block.type !== "tool_result") return [];
      return [{ role: "tool", tool_call_id: block.tool_use_id, content: textOf(block.content) }];
    });
  }
  const message: Message = { role, content: textOf(blocks) };
  for (const block of blocks) {
    if (block.type === "thinking") message.reasoning_content = block.thinking;
    if (block.type !== "tool_use") continue;
    const call = { name: block.name, arguments: JSON.stringify(block.input) };
    (message.tool_calls ??= []).push({ id: block.id, type: "function", function: call });
  }
  return [message];
}

function blocksOf(content: Content = []): Block[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : content;
}

function textOf(content: Content | undefined): string {
  return blocksOf(content).map((block) => block.type === "text" ? block.text : "").join("");
}

/** Writes a reply as the events of a streamed message. */
export function toMessageStream({ content, reasoning_content, tool_calls = [] }: Reply): string {
  const blocks: [start: Block, delta: object][] = [];
  if (reasoning_content) {
    const delta = { type: "thinking_delta", thinking: reasoning_content };
    blocks.push([{ type: "thinking", thinking: "" }, delta]);
  }
  if (content) blocks.push([{ type: "text", text: "" }, { type: "text_delta", text: content }]);
  for (const { id, function: { name, arguments: partial_json } } of tool_calls) {
    const delta = { type: "input_json_delta", partial_json };
    blocks.push([{ type: "tool_use", id, name, input: {} }, delta]);
  }

  const usage = { input_tokens: 0, output_tokens: 0 };
  const id = `msg_${crypto.randomUUID()}`;
  const message = { id, type: "message", role: "assistant", model: "scripted", content: [], usage };
  const stop_reason = tool_calls.length > 0 ? "tool_use" : "end_turn";
  return [
    { type: "message_start", message },
    ...blocks.flatMap(([content_block, delta], index) => [
      { type: "content_block_start", index, content_block },
      { type: "content_block_delta", index, delta },
      { type: "content_block_stop", index },
    ]),
    { type: "message_delta", delta: { stop_reason, stop_sequence: null }, usage },
    { type: "message_stop" },
  ].map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
}
