/**
 * The git tools beside plain git and `@cyanheads/git-mcp-server`.
 *
 * Options: `--repo PATH`, a TypeScript repository whose history the tokens are counted on (default:
 * this checkout); `--files N`, repeatable (default: 100, 1,000 and 10,000); `--rounds N` (default 7).
 *
 * @module
 */
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { drive, scratchFolder } from "../../tests/driver/mod.ts";
import { ROOT, run } from "../../scripts/run.ts";
import { memoryOf } from "../measure.ts";
import { formatBytes, printTable } from "../report.ts";
import { startPeer } from "./peer.ts";
import { compareTimes, STOPWATCH } from "./time.ts";
import { compareTokens } from "./tokens.ts";

const { values } = parseArgs({
  strict: false,
  options: {
    repo: { type: "string", default: ROOT },
    files: { type: "string", multiple: true, default: ["100", "1000", "10000"] },
    rounds: { type: "string", default: "7" },
  },
});

console.log((await run(["git", "version"])).stdout.trim());
const peer = await startPeer();
try {
  // Every scratch repository lies under this folder, so the sandbox lets git write there.
  const workspace = resolve(scratchFolder(), "..");
  await drive({ workspace, extraPlugins: [STOPWATCH], timeoutMs: 1_800_000 }, async (agent) => {
    const booted = memoryOf(agent.pid).peak;
    await compareTokens(agent, peer, resolve(String(values.repo)));
    for (const count of values.files as string[]) {
      await compareTimes(agent, peer, Number(count), Number(values.rounds));
    }
    printTable("Peak memory, without git's own", [{
      "DSH after boot": formatBytes(booted),
      "DSH after all calls": formatBytes(memoryOf(agent.pid).peak),
      "Peer's server": formatBytes(memoryOf(peer.pid).peak),
    }]);
  });
} finally {
  peer.stop();
}
