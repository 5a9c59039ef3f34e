/**
 * The peer, `@cyanheads/git-mcp-server`, as an agent uses it: a running server, called over stdio.
 *
 * @module
 */
import { spawn } from "node:child_process";
import { join } from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";
import { scratchFolder } from "../../tests/driver/mod.ts";
import { NODE } from "../../scripts/setup.ts";
import { installPeers } from "../peers.ts";

/** A running peer. */
export interface Peer {
  pid: number;
  tools: { name: string; description: string; inputSchema: object }[];
  /** Calls a tool, which must succeed, and returns the text that a model would read. */
  call(name: string, args: object): Promise<string>;
  stop(): void;
}

/** Installs the peer if need be, and starts it. */
export async function startPeer(): Promise<Peer> {
  const { modules } = await installPeers(import.meta.dirname!);
  const home = scratchFolder();
  // Its telemetry is on whenever OTEL_ENABLED is set, even to "false", so nothing is inherited.
  const env = { PATH: process.env.PATH, HOME: home, LOGS_DIR: home, MCP_LOG_LEVEL: "error" };
  const child = spawn(NODE, [join(modules, "@cyanheads/git-mcp-server/dist/index.js")], {
    cwd: home,
    env: { ...env, MCP_TRANSPORT_TYPE: "stdio" },
    stdio: ["pipe", "pipe", "ignore"],
  });
  const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
  let id = 0;
  async function request(method: string, params: object) {
    child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: ++id, method, params })}\n`);
    for (;;) {
      const answer = JSON.parse((await answers.next()).value);
      if (answer.id !== id) continue;
      if (answer.error || answer.result.isError) throw new Error(JSON.stringify(answer));
      return answer.result;
    }
  }
  const clientInfo = { name: "benchmark", version: "1" };
  await request("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
  return {
    pid: child.pid!,
    tools: (await request("tools/list", {})).tools,
    call: async (name, args) =>
      (await request("tools/call", { name, arguments: args })).content[0].text,
    stop: () => void child.kill(),
  };
}
