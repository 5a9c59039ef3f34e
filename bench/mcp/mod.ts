/**
 * The MCP server beside `@modelcontextprotocol/server-filesystem`: tokens of schemas, and start-up.
 *
 * @module
 */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { connect } from "../../mcp/testing/connect.ts";
import { installPackages, NODE } from "../../scripts/setup.ts";
import { installedCommand, scratchFolder } from "../../tests/driver/mod.ts";
import { median, memoryOf, rotate } from "../measure.ts";
import { formatBytes, formatTime, printColumns } from "../report.ts";
import { loadTokenizers, schemasOf } from "../tokens.ts";

const ROUNDS = 9;

const { o200k } = await loadTokenizers();
const cwd = scratchFolder({ "a.txt": "one\n" });
const path = join(cwd, "a.txt");
const peer = join(await installPackages("bench/mcp"), ".bin/mcp-server-filesystem");
const SERVERS = [
  { name: "dsh-handtools", command: [NODE, await installedCommand(), "mcp"], reader: "read" },
  { name: "server-filesystem", command: [NODE, peer], reader: "read_text_file" },
].map((server) => ({ ...server, home: scratchFolder() }));

/** The milliseconds that all of a process's threads have been on a CPU; NaN outside Linux. */
function totalCpuOf(pid: number): number {
  if (process.platform !== "linux") return NaN;
  return readdirSync(`/proc/${pid}/task`)
    .map((task) => parseInt(readFileSync(`/proc/${pid}/task/${task}/schedstat`, "utf8")) / 1e6)
    .reduce((sum, ms) => sum + ms);
}

async function start({ command, home, reader }: typeof SERVERS[number]) {
  const startedAt = performance.now();
  await using server = await connect({ cwd, command, home, args: [cwd], stderr: "ignore" });
  const { tools } = await server.client.listTools();
  const ms = performance.now() - startedAt;
  const { isError } = await server.client.callTool({ name: reader, arguments: { path } });
  if (isError) throw new Error(`${reader} failed`);
  const instructions = server.client.getInstructions() ?? "";
  const cpuMs = totalCpuOf(server.pid);
  return { ms, cpuMs, bytes: memoryOf(server.pid).peak, tools, instructions };
}

const columns: Record<string, Record<string, string>> = {};
for (const [{ name }, [first, ...starts]] of await rotate(SERVERS, 1 + ROUNDS, start)) {
  columns[name] = {
    "Tools": `${first.tools.length}`,
    "Tokens of schemas": o200k(schemasOf(first.tools)).toLocaleString("en"),
    "Tokens of `instructions`": `${o200k(first.instructions)}`,
    "Time until the tools are listed": formatTime(median(starts.map(({ ms }) => ms))),
    "CPU until the first read is back": formatTime(median(starts.map(({ cpuMs }) => cpuMs))),
    "Peak memory by then": formatBytes(median(starts.map(({ bytes }) => bytes))),
  };
}
printColumns(`Schemas, and the median of ${ROUNDS} starts`, "Server", columns);
