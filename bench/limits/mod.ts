/**
 * Tries each of hashline's limits in a DSH whose memory and time are capped. A failed case fails
 * the process. `--limit NAME` tries one limit.
 *
 * @module
 */
import { Buffer } from "node:buffer";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { parseArgs } from "node:util";
import { LIMITS } from "../../hashline/mod.ts";
import { scratchFolder } from "../../tests/driver/mod.ts";
import { memoryOf } from "../measure.ts";
import { driveProbe } from "../probe.ts";
import { formatBytes, formatTime, printTable } from "../report.ts";
import { CASES, type LimitCase } from "./cases.ts";

/** Node enforces the first; the second is checked afterwards, as buffers lie outside the heap. */
const HEAP_MIB = 1024;
const RESIDENT_BYTES = 2e9;
const CASE_MS = 90_000;
/** DSH moves a longer result to a file. */
const SPILL_BYTES = 50_000;

const { limit: only } = parseArgs({ strict: false, options: { limit: { type: "string" } } }).values;
const rows = [];
for (const each of CASES.filter(({ limit }) => !only || limit === only)) {
  const value = LIMITS[each.limit].toLocaleString("en");
  rows.push({ "Limit": `\`${each.limit}\` ${value}`, "Case": each.what, ...await attempt(each) });
}
printTable("Limits", rows);

async function attempt({ what, play }: LimitCase): Promise<Record<string, string>> {
  const workspace = scratchFolder();
  const env = { NODE_OPTIONS: `--max-old-space-size=${HEAP_MIB}` };
  let [slowest, peak, outcome] = [0, 0, "as stated"];
  try {
    await driveProbe({ workspace, env, timeoutMs: CASE_MS }, (probe, { pid }) =>
      play({
        async call(name, args, expected) {
          const { text, ms } = await probe.call(name, args);
          slowest = Math.max(slowest, ms);
          peak = memoryOf(pid).peak;
          if (!expected.test(text)) throw new Error(`${name} answered: ${text.slice(0, 300)}`);
          if (Buffer.byteLength(text) > SPILL_BYTES) throw new Error(`${name} answered at length`);
          return text;
        },
        put: (path, text) => writeFileSync(join(workspace, path), text),
        holds(path, text) {
          if (readFileSync(join(workspace, path), "utf8") === text) return;
          throw new Error(`${path} has the wrong bytes`);
        },
      }));
    if (peak > RESIDENT_BYTES) throw new Error("It took too much memory");
  } catch (error) {
    const { message } = error as Error;
    console.error(`${what}: ${message.slice(0, 1200)}`);
    outcome = `fails: ${/out of memory/.test(message) ? "out of memory" : message.split("\n")[0]}`;
    process.exitCode = 1;
  }
  rmSync(workspace, { recursive: true });
  return {
    "Slowest call": formatTime(slowest),
    "Peak memory": formatBytes(peak),
    "Outcome": outcome,
  };
}
