/**
 * The peer, `@cyanheads/git-mcp-server`, as an agent uses it: a running server, called over stdio.
 *
 * @module
 */
import { join } from "node:path";
import { connect } from "../../mcp/testing/connect.ts";
import { installPackages, NODE } from "../../scripts/setup.ts";
import { scratchFolder } from "../../tests/driver/mod.ts";
import type { ListedTool } from "../tokens.ts";

/** A running peer. */
export interface Peer extends AsyncDisposable {
  tools: ListedTool[];
  /** Calls a tool, which must succeed, and returns the text that a model would read. */
  call(name: string, args: object): Promise<string>;
}

/** Installs the peer if need be, and starts it. */
export async function startPeer(): Promise<Peer> {
  const modules = await installPackages(import.meta.dirname!);
  const home = scratchFolder();
  // Its telemetry is on whenever OTEL_ENABLED is set, even to "false". The SDK does not pass that on.
  const { client } = await connect({
    command: [NODE, join(modules, "@cyanheads/git-mcp-server/dist/index.js")],
    cwd: home,
    home,
    env: { LOGS_DIR: home, MCP_LOG_LEVEL: "error", MCP_TRANSPORT_TYPE: "stdio" },
    stderr: "ignore",
  });
  return {
    tools: (await client.listTools()).tools,
    async call(name, args) {
      // `callTool` would add the check of the output's schema to the peer's time.
      const params = { name, arguments: args };
      const { content: [block], isError } = await client.request({ method: "tools/call", params });
      if (isError || block.type !== "text") throw new Error(`${name}: ${JSON.stringify(block)}`);
      return block.text;
    },
    [Symbol.asyncDispose]: () => client.close(),
  };
}
