/**
 * Tries the packed MCP server in the real agents, on a network that has only loopback. It needs
 * Linux on x64, `unshare` and `ip`, and installs 900 MB.
 *
 * Usage: `npm run test:mcp-hosts -- [OPTION…]`, with the options of `deno test`.
 *
 * @module
 */
import process from "node:process";
import { installedCommand } from "../tests/driver/mod.ts";
import { run } from "./run.ts";
import { DENO, installHost, installPackages, TOOLS_ENV } from "./setup.ts";

const [MCP_CLI] = await Promise.all([
  installedCommand(),
  installHost(),
  installPackages("tests/mcp_hosts"),
]);
const offline = [
  "unshare",
  "--map-root-user",
  "--net",
  "sh",
  "-c",
  'ip link set lo up && exec "$@"',
];
const test = [DENO, "test", "-A", "--no-check", "tests/mcp_hosts/agents.ts"];
const { code } = await run([...offline, "sh", ...test, ...process.argv.slice(2)], {
  env: { ...TOOLS_ENV, MCP_CLI },
  show: true,
  noThrow: true,
});
process.exit(code ?? 1);
