/**
 * Requests and replies as scripts see them, which is the form of OpenAI's Chat Completions.
 *
 * @module
 */

/** A message, as the model receives it. */
export interface Message {
  role: "system" | "user" | "assistant" | "tool";
  content: string;
  tool_call_id?: string;
  tool_calls?: SentCall[];
  reasoning_content?: string;
}

/** A call, as the model sends it. The arguments are JSON, unless the model slipped. */
export interface SentCall {
  id: string;
  type: "function";
  function: { name: string; arguments: string };
}

/** What the model says in answer to one request. */
export type Reply = Partial<Pick<Message, "content" | "tool_calls" | "reasoning_content">>;

/** The body of a request to the model, which also holds the model's name and options. */
export interface RequestBody {
  messages: Message[];
  tools?: { function: OfferedTool }[];
}

/** A tool, as the model is offered it. */
export interface OfferedTool {
  name: string;
  description: string;
  parameters: { properties: Record<string, unknown>; required?: string[] };
}
