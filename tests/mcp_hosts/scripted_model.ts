/**
 * A model on loopback that makes a script's calls, in the wire format of any of the three agents.
 *
 * @module
 */
import { EventEmitter, on, once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

/** For each format: the tools of a request, its last result, and the events of an answer. */
export const FORMATS = {
  responses: {
    tools: ({ tools = [] }) =>
      tools.flatMap((tool) => tool.tools?.map((it) => ({ ...it, namespace: tool.name })) ?? tool),
    result({ input }) {
      const { output } = input.findLast(({ type }) => type === "function_call_output");
      return typeof output === "string" ? output : output.map(({ text }) => text).join("\n");
    },
    events(tool, args) {
      const id = crypto.randomUUID();
      const item = tool
        ? {
          type: "function_call",
          call_id: id,
          name: tool.name,
          namespace: tool.namespace,
          arguments: JSON.stringify(args),
        }
        : { type: "message", role: "assistant", content: [{ type: "output_text", text: "done" }] };
      return [
        { type: "response.created", response: { id } },
        { type: "response.output_item.done", item },
        { type: "response.completed", response: { id } },
      ];
    },
  },
  gemini: {
    tools: ({ tools = [] }) => tools.flatMap((tool) => tool.functionDeclarations ?? []),
    result({ contents }) {
      const parts = contents.flatMap(({ parts }) => parts);
      const { response } = parts.findLast((part) => part.functionResponse).functionResponse;
      return response.output ?? response.error;
    },
    events(tool, args) {
      const part = tool ? { functionCall: { name: tool.name, args } } : { text: "done" };
      return [{
        candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }],
      }];
    },
  },
  chat: {
    tools: ({ tools = [] }) => tools.map((tool) => tool.function),
    result: ({ messages }) => messages.findLast(({ role }) => role === "tool").content,
    events(tool, args) {
      const call = tool && { name: tool.name, arguments: JSON.stringify(args) };
      const delta = call
        ? { tool_calls: [{ index: 0, id: crypto.randomUUID(), type: "function", function: call }] }
        : { content: "done" };
      return [{ choices: [{ index: 0, delta, finish_reason: call ? "tool_calls" : "stop" }] }];
    },
  },
};

/** Starts a model. `signal` rejects whatever waits for a request. */
export async function startModel(format, signal) {
  const bus = new EventEmitter();
  const requests = on(bus, "request", { signal });
  function answer(response, tool, args) {
    response.writeHead(200, { "content-type": "text/event-stream" });
    const events = format.events(tool, args);
    response.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""));
  }
  const server = createServer(async (request, response) => {
    const body = await json(request).catch(() => undefined);
    if (!body) response.writeHead(404).end();
    // A request without tools is a chore of the agent's, such as a title for the session.
    else if (format.tools(body).length === 0) answer(response);
    else bus.emit("request", { body, response });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  let pending;
  const next = async () => pending = (await requests.next()).value[0];
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /** Resolves to the first request's body. */
    begin: async () => (await next()).body,
    /** Calls a tool of the server `hand`, and resolves to the text that the model reads. */
    async call(name, args = {}) {
      const tool = format.tools(pending.body).find((tool) =>
        new RegExp(`hand_*${name}$`).test(`${tool.namespace ?? ""}${tool.name}`)
      );
      if (!tool) throw new Error(`The agent does not offer ${name}`);
      answer(pending.response, tool, args);
      return format.result((await next()).body);
    },
    finish: () => answer(pending.response),
    close: () => server.close().closeAllConnections(),
  };
}
