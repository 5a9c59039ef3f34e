/**
 * Times DSH from its start to the model's first request, with and without the plugin, and
 * weighs the script that the plugin adds to the web UI.
 *
 * @module
 */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import {
  drive,
  driveWeb,
  type Host,
  lendProfile,
  packedPlugin,
  type Profile,
  scratchFolder,
} from "../../tests/driver/mod.ts";
import { median, memoryOf, rotate } from "../measure.ts";
import { formatBytes, formatTime, printTable } from "../report.ts";

const ROUNDS = 7;
const MEASURES = [
  ["Elapsed", "ms", formatTime],
  ["Peak memory", "bytes", formatBytes],
] as const;

interface Boot {
  ms: number;
  bytes: number;
}

/** A home that has booted before is the usual case, so each side keeps its own. */
async function prepare(profile: Profile, plugin: boolean): Promise<() => Promise<Boot>> {
  const options = { home: scratchFolder(), plugin };
  if (plugin) await lendProfile(options.home, profile);
  const measure = ({ startedAt, pid }: Host) => ({
    ms: performance.now() - startedAt,
    bytes: memoryOf(pid).peak,
  });
  const boot = () =>
    profile === "headless" ? drive(options, measure) : driveWeb(options, async (web) => {
      const turn = await web.startSession();
      const result = measure(web);
      turn.finish();
      return result;
    });
  await boot();
  return boot;
}

const rows = [];
for (const profile of ["headless", "web"] as const) {
  const sides = [await prepare(profile, false), await prepare(profile, true)];
  const [[, without], [, withPlugin]] = await rotate(sides, ROUNDS, (boot) => boot());
  for (const [label, key, format] of MEASURES) {
    const [before, after] = [without, withPlugin].map((boots) => boots.map((boot) => boot[key]));
    const ratio = median(after.map((value, round) => value / before[round]));
    rows.push({
      Profile: profile,
      Measure: label,
      Without: format(median(before)),
      With: format(median(after)),
      Added: `${((ratio - 1) * 100).toFixed(1)}%`,
    });
  }
}
printTable("Boot to the first request", rows);

const client = readFileSync(join(await packedPlugin(), "../dist/plugin/client.js"));
const [plain, gzipped] = [client, gzipSync(client)].map(({ length }) => formatBytes(length));
console.log(`\nThe web client is ${plain}, or ${gzipped} with gzip.`);
