/**
 * A DSH row that runs tool calls for `probe.ts` and times them where they run. Node loads it as it
 * is, so it imports only built-ins.
 *
 * @module
 */
import type { Context } from "@deepseek-ai/cordis";
import type {} from "@deepseek-ai/dsh-agent";
import type { ToolExecutionInput } from "@deepseek-ai/dsh-tools";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

/** The services that the row needs. */
export const inject: string[] = ["tools", "agents"];

/** What a call gave. */
export interface Outcome {
  /** What the model would read. */
  text: string;
  isError: boolean;
  /** From entering the tool pipeline to leaving it. */
  ms: number;
}

/** Takes `[name, args]` on loopback, answers with the {@linkcode Outcome}, and prints the port. */
export async function apply(ctx: Context): Promise<void> {
  const server = createServer(async (request, response) => {
    try {
      const [name, args] = await json(request) as [string, object];
      const start = performance.now();
      const { content, isError } = await ctx.tools.execute({
        callId: "probe" as ToolExecutionInput["callId"],
        name,
        arguments: args,
        agent: ctx.agents.list()[0],
        signal: new AbortController().signal,
      });
      const ms = performance.now() - start;
      const text = content.map((block) => block.type === "text" ? block.text : "").join("");
      response.end(JSON.stringify({ text, isError, ms } satisfies Outcome));
    } catch (error) {
      response.writeHead(500).end(String(error));
    }
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  ctx.effect(() => () => void server.close().closeAllConnections());
  console.error(`probe port ${(server.address() as AddressInfo).port}`);
}
