/**
 * Whether the plugin's resources stay level over a long run, and bounded at its limits.
 *
 * Options: `--only calls` or `--only limits`; `--calls N` (10,000); `--limit NAME`.
 *
 * @module
 */
import process from "node:process";
import { parseArgs } from "node:util";
import { tryLimits } from "./limits.ts";
import { runLong } from "./long_run.ts";

const STRING = { type: "string" } as const;
const { only, calls = "10000", limit } = parseArgs({
  args: process.argv.slice(2),
  strict: false,
  options: { only: STRING, calls: STRING, limit: STRING },
}).values as Record<string, string | undefined>;

if (only !== "limits") await runLong(Number(calls));
if (only !== "calls") await tryLimits(limit);
