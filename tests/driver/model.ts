/**
 * A model on loopback that says what a script tells it to. It speaks OpenAI's Chat Completions, and
 * Anthropic's Messages as DSH does from 0.1.7 on. A script sees both in the first form.
 *
 * @module
 */
import { EventEmitter, on, once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { fromMessages, type MessagesBody, toMessageStream } from "./anthropic.ts";
import type { Message, OfferedTool, Reply, RequestBody, SentCall } from "./conversation.ts";

const EVENTS = { "content-type": "text/event-stream" };
const DONE = "data: [DONE]\n\n";

/** A tool's name and arguments. */
export type ToolCall = readonly [name: string, args?: object];

/** The model's side of one turn of one agent. Await each call before making the next. */
export interface Turn {
  /** The session's id. */
  id: string;
  /** Calls a tool and resolves to the text that the model reads. A failed call throws. */
  call(name: string, args?: object): Promise<string>;
  /** Makes several calls in one message. If any of them fails, it throws. */
  callAll(calls: readonly ToolCall[]): Promise<string[]>;
  /** Makes a call that must fail, and resolves to the error's text. Success throws. */
  refused(name: string, args?: object): Promise<string>;
  /** As `call`, where either outcome is fine, such as while waiting for a setting to apply. */
  attempt(name: string, args?: object): Promise<string>;
  /** As `callAll`, where any outcome is fine. */
  attemptAll(calls: readonly ToolCall[]): Promise<string[]>;
  /** Sends a message with calls exactly as given, and waits for the request with their results. */
  send(reply: Reply): Promise<void>;
  /** Sends half of a call's arguments, and the rest after `meanwhile`. For chat completions only. */
  stream(call: SentCall, meanwhile: () => Promise<void>): Promise<void>;
  /** The latest request, whole. */
  request(): RequestBody;
  /** The latest request's system prompt. */
  system(): string;
  /** The latest request's tools. */
  tools(): OfferedTool[];
  /** The latest request's messages. */
  messages(): Message[];
  /** Ends the turn with a final answer. */
  finish(content?: string): void;
}

/** A running model. */
export interface Model {
  url: string;
  /** Resolves to the next turn that any agent opens. */
  nextTurn(): Promise<Turn>;
  close(): void;
}

interface Request {
  body: RequestBody;
  response: ServerResponse;
}

/** Starts a model. Aborting `signal` rejects whatever is waiting on it. */
export async function startModel(signal: AbortSignal): Promise<Model> {
  const bus = new EventEmitter();
  const turns = on(bus, "turn", { signal });
  const server = createServer(async (request, response) => {
    const sent = await json(request).catch(() => undefined);
    if (!sent) return response.writeHead(400).end();
    const body = speaksMessages(response)
      ? fromMessages(sent as MessagesBody)
      : sent as RequestBody;
    if (request.headers["x-deepseek-harness-compact"]) {
      return reply(response, { content: "Earlier work, summarised." });
    }
    keepAlive(response);
    const id = String(request.headers["x-deepseek-harness-session-id"]);
    // A request that no call is waiting for opens a turn, of this agent or of a sub-agent.
    if (bus.emit(`request:${id}`, { body, response })) return;
    const nextRequest = async () => (await once(bus, `request:${id}`, { signal }))[0];
    bus.emit("turn", createTurn(id, { body, response }, nextRequest));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    nextTurn: async () => (await turns.next()).value[0],
    close: () => server.close().closeAllConnections(),
  };
}

/** Gives a call an id, and the form in which a model sends it. */
export function toSentCall([name, args = {}]: ToolCall): SentCall {
  const id = `call_${crypto.randomUUID()}`;
  return { id, type: "function", function: { name, arguments: JSON.stringify(args) } };
}

/** Whether a result is that of a failed call. The prefix is all that DSH tells a model of it. */
export function isFailure(result: string): boolean {
  return result.startsWith("Error: ");
}

function createTurn(id: string, pending: Request, nextRequest: () => Promise<Request>): Turn {
  const messages = () => pending.body.messages;
  async function send(message: Reply): Promise<void> {
    reply(pending.response, message);
    pending = await nextRequest();
  }
  async function attemptAll(calls: readonly ToolCall[]): Promise<string[]> {
    const made = calls.map(toSentCall);
    await send({ tool_calls: made });
    // Compaction can remove a result before the model has seen it.
    return made.map(({ id }) => messages().findLast((m) => m.tool_call_id === id)?.content ?? "");
  }
  async function expect(outcome: "succeeded" | "failed", calls: readonly ToolCall[]) {
    const results = await attemptAll(calls);
    for (const [index, [name, args = {}]] of calls.entries()) {
      if (isFailure(results[index]) === (outcome === "failed")) continue;
      const call = `${name} ${JSON.stringify(args).slice(0, 500)}`;
      throw new Error(`${call} should have ${outcome}, but gave:\n${results[index]}`);
    }
    return results;
  }
  return {
    id,
    call: async (name, args) => (await expect("succeeded", [[name, args]]))[0],
    callAll: (calls) => expect("succeeded", calls),
    refused: async (name, args) => (await expect("failed", [[name, args]]))[0],
    attempt: async (name, args) => (await attemptAll([[name, args]]))[0],
    attemptAll,
    send,
    async stream(call, meanwhile) {
      const { name, arguments: text } = call.function;
      const half = Math.ceil(text.length / 2);
      const start = { ...call, index: 0, function: { name, arguments: text.slice(0, half) } };
      begin(pending.response).write(toChunk({ tool_calls: [start] }));
      await meanwhile();
      const rest = { index: 0, function: { arguments: text.slice(half) } };
      pending.response.end(toChunk({ tool_calls: [rest] }, "tool_calls") + DONE);
      pending = await nextRequest();
    },
    request: () => pending.body,
    system: () => messages().findLast(({ role }) => role === "system")?.content ?? "",
    tools: () => (pending.body.tools ?? []).map((tool) => tool.function),
    messages,
    finish: (content = "done") => reply(pending.response, { content }),
  };
}

function reply(response: ServerResponse, message: Reply) {
  if (response.writableEnded) {
    throw new Error("This request is already answered: await each call, or use callAll");
  }
  begin(response).end(
    speaksMessages(response) ? toMessageStream(message) : toCompletionStream(message),
  );
}

function begin(response: ServerResponse): ServerResponse {
  return response.headersSent ? response : response.writeHead(200, EVENTS);
}

/** DSH gives up on a model that is silent for five minutes, and a person may think for longer. */
function keepAlive(response: ServerResponse): void {
  const timer = setInterval(() => begin(response).write(": thinking\n\n"), 60_000);
  response.on("close", () => clearInterval(timer));
}

function speaksMessages({ req }: ServerResponse): boolean {
  return /\/messages(\?|$)/.test(req.url ?? "");
}

function toCompletionStream(message: Reply): string {
  const tool_calls = message.tool_calls?.map((call, index) => ({ ...call, index }));
  return toChunk({ ...message, tool_calls }, tool_calls ? "tool_calls" : "stop") + DONE;
}

function toChunk(delta: object, finish_reason?: string): string {
  const choice = { index: 0, delta: { role: "assistant", ...delta }, finish_reason };
  return `data: ${JSON.stringify({ choices: [choice] })}\n\n`;
}
