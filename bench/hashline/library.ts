/**
 * Times edits through the library, beside the peers in the same process.
 *
 * @module
 */
import { join } from "node:path";
import { scratchFolder } from "../../tests/driver/mod.ts";
import { run } from "../../scripts/run.ts";
import { BUN, NODE } from "../../scripts/setup.ts";
import { peakMemory, type Timing } from "../measure.ts";
import { formatBytes, formatTime, printTable } from "../report.ts";
import { CONTENDERS } from "./contenders.ts";

const WORKER = join(import.meta.dirname!, "library_worker.ts");
const RUNTIMES = {
  Bun: { program: BUN, names: Object.keys(CONTENDERS) },
  Node: { program: NODE, names: Object.keys(CONTENDERS).filter((name) => name !== "oh-my-pi") },
};

/** Prints the tables for files of these lengths. */
export async function timeLibraries(sizes: readonly number[]): Promise<void> {
  const [times, memory]: Record<string, string>[][] = [[], []];
  const largest = Math.max(...sizes);
  for (const [Runtime, { program, names }] of Object.entries(RUNTIMES)) {
    const command = (size: number, edits: number, rounds: number, names: string[]) =>
      [program, WORKER, scratchFolder(), size, edits, rounds, ...names].map(String);
    for (const size of sizes) {
      for (const edits of [1, 32]) {
        const { stdout } = await run(command(size, edits, size >= 200_000 ? 5 : 21, names));
        const timings = Object.entries<Timing>(JSON.parse(stdout));
        times.push({
          Runtime,
          "Lines": size.toLocaleString("en"),
          "Edits": String(edits),
          ...Object.fromEntries(timings.map(([name, { median }]) => [name, formatTime(median)])),
        });
      }
    }
    const row: Record<string, string> = { Runtime };
    for (const name of names) {
      row[name] = formatBytes(await peakMemory(command(largest, 32, 1, [name])));
    }
    memory.push(row);
  }
  printTable("Edits through the libraries", times);
  printTable(`Peak memory of three batches at ${largest.toLocaleString("en")} lines`, memory);
}
