/**
 * Speaks the protocol: who is calling, progress, cancellation, and the end of the process.
 *
 * @module
 */
import process from "node:process";
import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type ClientCapabilities,
  type Implementation,
  Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { serveStdio, StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { messageOf } from "../support/message_of.ts";
import { approverOf, Question } from "./approval.ts";
import { limitOf } from "./clients.ts";
import type { Toolbox } from "./toolbox.ts";

const PROGRESS_MS = 2000;
/** The SDK ends the connection at a longer message. No model writes one. */
const MAX_MESSAGE_BYTES = 64 * 2 ** 20;
const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

interface Envelope {
  [CLIENT_INFO_META_KEY]?: Implementation;
  [CLIENT_CAPABILITIES_META_KEY]?: ClientCapabilities;
}

/** Serves until standard input ends or a signal comes, and then closes the toolbox. */
export async function serveToolbox(toolbox: Toolbox, identity: Implementation): Promise<void> {
  const transport = new StdioServerTransport(process.stdin, process.stdout, {
    maxBufferSize: MAX_MESSAGE_BYTES,
  });
  const connection = serveStdio(() => createServer(toolbox, identity), {
    transport,
    onerror: (error) => console.error(`${identity.name}: ${messageOf(error)}`),
  });
  let stop = () => {};
  const stopped = new Promise<void>((resolve) => stop = resolve);
  const { onclose } = transport;
  transport.onclose = () => {
    onclose?.();
    stop();
  };
  for (const signal of STOP_SIGNALS) process.on(signal, stop);
  await stopped;
  // This cancels the calls that are running.
  await connection.close();
  await toolbox.close();
  for (const signal of STOP_SIGNALS) process.off(signal, stop);
  process.stdin.destroy();
}

function createServer(toolbox: Toolbox, identity: Implementation): Server {
  const { instructions } = toolbox;
  const server = new Server(identity, { capabilities: { tools: {} }, instructions });
  server.setRequestHandler("tools/list", () => ({ tools: toolbox.list() }));
  server.setRequestHandler("tools/call", async ({ params }, context) => {
    // The 2026 protocol describes the client in each request, and earlier ones at the start.
    const { _meta, signal } = context.mcpReq;
    const envelope = context.mcpReq.envelope as Envelope | undefined;
    const client = envelope?.[CLIENT_INFO_META_KEY] ?? server.getClientVersion();
    const capabilities = envelope?.[CLIENT_CAPABILITIES_META_KEY] ?? server.getClientCapabilities();
    const timer = reportProgress(context);
    try {
      const { text, isError } = await toolbox.call(params.name, params.arguments, {
        limit: limitOf(client?.name, _meta),
        thread: typeof _meta?.threadId === "string" ? _meta.threadId : undefined,
        signal,
        approve: approverOf(context, capabilities),
      });
      return { content: [{ type: "text", text }], ...isError && { isError } };
    } catch (error) {
      if (error instanceof Question) return error.result;
      throw error;
    } finally {
      clearInterval(timer);
    }
  });
  return server;
}

/** Counts the seconds of a long call, which keeps a client from timing it out. */
function reportProgress({ mcpReq }: ServerContext): ReturnType<typeof setInterval> | undefined {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  let progress = 0;
  return setInterval(() => {
    progress += PROGRESS_MS / 1000;
    const params = { progressToken, progress, message: `Working for ${progress} s` };
    mcpReq.notify({ method: "notifications/progress", params }).catch(() => {});
  }, PROGRESS_MS);
}
