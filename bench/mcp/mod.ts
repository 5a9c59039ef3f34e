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
import { median, memoryOf } from "../measure.ts";
import { formatBytes, formatTime, printTable } from "../report.ts";
import { loadTokenizers } from "../tokens.ts";

const ROUNDS = 9;

const { o200k } = await loadTokenizers();
const cwd = scratchFolder({ "a.txt": "one\n" });
const path = join(cwd, "a.txt");
const peer = join(await installPackages("bench/mcp"), ".bin/mcp-server-filesystem");
const SERVERS = [
  { name: "dsh-handtools", command: [NODE, await installedCommand(), "mcp"], reader: "read" },
  { name: "server-filesystem", command: [NODE, peer], reader: "read_text_file" },
].map((server) => ({ ...server, home: scratchFolder(), starts: [] as Start[] }));

type Start = Awaited<ReturnType<typeof start>>;

/** The milliseconds that all of a process's threads have been on a CPU; NaN outside Linux. */
function totalCpuOf(pid: number): number {
  if (process.platform !== "linux") return NaN;
  return readdirSync(`/proc/${pid}/task`)
    .map((task) => parseInt(readFileSync(`/proc/${pid}/task/${task}/schedstat`, "utf8")) / 1e6)
    .reduce((sum, ms) => sum + ms);
}

async function start(command: string[], home: string, reader: string) {
  const startedAt = performance.now();
  await using server = await connect({ cwd, command, home, args: [cwd], stderr: "ignore" });
  const { tools } = await server.client.listTools();
  const listed = { ms: performance.now() - startedAt, cpuMs: totalCpuOf(server.pid) };
  const { isError } = await server.client.callTool({ name: reader, arguments: { path } });
  if (isError) throw new Error(`${reader} failed`);
  const instructions = server.client.getInstructions() ?? "";
  const readCpuMs = totalCpuOf(server.pid);
  return { ...listed, readCpuMs, bytes: memoryOf(server.pid).peak, tools, instructions };
}

/** The tokens of what a model is sent of the tools. */
function tokensOf(tools: Start["tools"]): number {
  const sent = tools.map(({ name, description, inputSchema }) => ({
    name,
    description,
    parameters: inputSchema,
  }));
  return o200k(JSON.stringify(sent));
}

for (let round = 0; round <= ROUNDS; round++) {
  for (const { command, home, reader, starts } of round % 2 ? SERVERS : SERVERS.toReversed()) {
    const result = await start(command, home, reader);
    if (round > 0) starts.push(result);
  }
}

printTable(
  `Schemas, and the median of ${ROUNDS} starts`,
  SERVERS.map(({ name, starts }) => ({
    "Server": name,
    "Tools": starts[0].tools.length,
    "Schemas": tokensOf(starts[0].tools),
    "Instructions": o200k(starts[0].instructions),
    "Listed, elapsed": formatTime(median(starts.map(({ ms }) => ms))),
    "Listed, CPU": formatTime(median(starts.map(({ cpuMs }) => cpuMs))),
    "First read, CPU": formatTime(median(starts.map(({ readCpuMs }) => readCpuMs))),
    "Memory": formatBytes(median(starts.map(({ bytes }) => bytes))),
  })),
);
printTable(
  "Tokens of each default tool",
  SERVERS[0].starts[0].tools.map((tool) => ({ Tool: tool.name, Tokens: tokensOf([tool]) })),
);
