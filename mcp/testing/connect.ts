/**
 * Starts the server in a home of its own, and talks to it through the SDK's client.
 *
 * @module
 */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { Client, type ClientOptions } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { ROOT } from "../../scripts/run.ts";
import { DENO } from "../../scripts/setup.ts";
import { scratchFolder } from "../../tests/driver/workspace.ts";

/** Starts the checkout's server. */
export const FROM_SOURCE = [DENO, "run", "-A", join(ROOT, "mcp/cli.ts"), "mcp"];

/** Deno's cache of compiled files, which each new home would otherwise fill again. */
const DENO_DIR = process.env.DENO_DIR ?? scratchFolder();

/** The variables that put all of a server's own files in `home`. */
export function homeEnvironment(home: string): Record<string, string> {
  return {
    HOME: home,
    USERPROFILE: home,
    APPDATA: home,
    LOCALAPPDATA: home,
    XDG_CONFIG_HOME: "",
    XDG_STATE_HOME: "",
  };
}

/** How to start a server, and as which client. */
export interface ConnectOptions extends ClientOptions {
  cwd: string;
  args?: string[];
  command?: readonly string[];
  home?: string;
  env?: Record<string, string>;
  name?: string;
  stderr?: "ignore";
}

/** Connects. Closing waits for the server to leave. */
export async function connect(options: ConnectOptions) {
  const { cwd, args = [], command = FROM_SOURCE, home = scratchFolder(), env, name = "test" } =
    options;
  const transport = new StdioClientTransport({
    command: command[0],
    args: [...command.slice(1), ...args],
    cwd,
    stderr: options.stderr,
    env: { DENO_DIR, DENO_NO_UPDATE_CHECK: "1", ...env, ...homeEnvironment(home) },
  });
  const client = new Client({ name, version: "1.0.0" }, options);
  await client.connect(transport);

  async function attempt(name: string, args = {}, _meta?: Record<string, unknown>) {
    const { content, isError = false, structuredContent } = await client.callTool({
      name,
      arguments: args,
      _meta,
    });
    assert.equal(structuredContent, undefined);
    assert.equal(content.length, 1);
    return { text: (content[0] as { text: string }).text, isError };
  }
  const expecting = (isError: boolean) => async (...call: Parameters<typeof attempt>) => {
    const result = await attempt(...call);
    assert.equal(result.isError, isError, `${call[0]} gave: ${result.text.slice(0, 1000)}`);
    return result.text;
  };
  return {
    client,
    pid: transport.pid!,
    attempt,
    call: expecting(false),
    refused: expecting(true),
    [Symbol.asyncDispose]: () => client.close(),
  };
}

/** The anchor of the row that holds exactly `line`. */
export function anchorOf(result: string, line: string): string {
  const row = result.split("\n").find((row) => row.endsWith(`|${line}`));
  assert.ok(row, `No row holds "${line}" in:\n${result.slice(0, 1000)}`);
  return /(\w+)(:\d+)?\|/.exec(row)![1];
}

/** Uses each part of an installed server: rows, ripgrep, parsers, tables, state and settings. */
export async function assertServes(command: string[], env?: Record<string, string>): Promise<void> {
  const cwd = scratchFolder({ "a.ts": "log(1);\nlog(2);\n", "own.yml": "md-fix-tables: {}" });
  const text = () => readFileSync(join(cwd, "a.ts"), "utf8");
  await using server = await connect({ cwd, command, env, args: ["--config", "own.yml"] });
  const anchor = anchorOf(await server.call("read", { file_path: "a.ts" }), "log(2);");
  await server.call("edit", { edits: [{ anchor, lines: "log(3);" }] });
  assert.equal(text(), "log(1);\nlog(3);\n");
  assert.match(await server.call("grep", { pattern: "3" }), /log\(3\)/);
  assert.match(await server.call("ast_grep", { pattern: "log($A)" }), /log\(1\)[^]*log\(3\)/);
  await server.call("undo_last_edit");
  assert.equal(text(), "log(1);\nlog(2);\n");
  const table = { file_path: "a.md", content: "|a|\n|-|\n" };
  assert.match(await server.call("write", table), /\[md-fix-tables\] realigned a\.md/);
  assert.match(await server.refused("read", { file_path: ".." }), /E_OUTSIDE/);
}
