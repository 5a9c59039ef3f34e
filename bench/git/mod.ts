/**
 * The git tools beside plain git and `@cyanheads/git-mcp-server`.
 *
 * Options: `--repo PATH`, a TypeScript repository whose history the tokens are counted on (default:
 * this checkout); `--files N` (default 1,000); `--rounds N` (default 7).
 *
 * @module
 */
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { scratchFolder } from "../../tests/driver/mod.ts";
import { ROOT, run } from "../../scripts/run.ts";
import { driveProbe } from "../probe.ts";
import { usersPath } from "../users_path.ts";
import { startPeer } from "./peer.ts";
import { compareTimes } from "./time.ts";
import { compareTokens } from "./tokens.ts";

const { values } = parseArgs({
  strict: false,
  options: {
    repo: { type: "string", default: ROOT },
    files: { type: "string", default: "1000" },
    rounds: { type: "string", default: "7" },
  },
});

console.log((await run(["git", "version"])).stdout.trim());
await using peer = await startPeer();
// Every scratch repository lies under this folder, so the sandbox lets git write there.
const workspace = resolve(scratchFolder(), "..");
await driveProbe({ workspace, timeoutMs: 1_800_000 }, async (probe, agent) => {
  await compareTokens(agent, peer, usersPath(String(values.repo)));
  await compareTimes(probe, peer, Number(values.files), Number(values.rounds));
});
