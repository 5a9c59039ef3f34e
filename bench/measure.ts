/**
 * Time and memory, measured so that a busy machine slows every contender alike.
 *
 * @module
 */
import { existsSync, readFileSync } from "node:fs";
import process from "node:process";
import { run, type RunOptions } from "../scripts/run.ts";

/** Milliseconds over the timed rounds. */
export interface Timing {
  median: number;
  min: number;
}

/** Options for {@linkcode race}. */
export interface RaceOptions<Name> {
  /** Timed rounds. Defaults to 9. */
  rounds?: number;
  /** Untimed rounds before them. Defaults to 1. */
  warmups?: number;
  /** Runs untimed before each contender's turn, as to restore its input. */
  before?(name: Name): unknown;
}

/** Times contenders in turns, each round starting with the next one. */
export async function race<Name extends string>(
  contenders: Record<Name, () => unknown>,
  { rounds = 9, warmups = 1, before }: RaceOptions<NoInfer<Name>> = {},
): Promise<Record<Name, Timing>> {
  const lanes = (Object.keys(contenders) as Name[]).map((name) => ({
    name,
    times: [] as number[],
  }));
  for (let round = 0; round < warmups + rounds; round++) {
    for (let turn = 0; turn < lanes.length; turn++) {
      const { name, times } = lanes[(round + turn) % lanes.length];
      await before?.(name);
      const start = performance.now();
      await contenders[name]();
      if (round >= warmups) times.push(performance.now() - start);
    }
  }
  const timings = lanes.map((
    { name, times },
  ) => [name, { median: median(times), min: Math.min(...times) }]);
  return Object.fromEntries(timings);
}

/** The middle value, or the mean of the middle two. */
export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** Runs a program and returns its peak resident bytes, or NaN where `time(1)` is not installed. */
export async function peakMemory(argv: readonly string[], options?: RunOptions): Promise<number> {
  if (!existsSync("/usr/bin/time")) return NaN;
  const bsd = process.platform === "darwin";
  const format = bsd ? ["-l"] : ["-f", "\n%M maximum resident set size"];
  const { stderr } = await run(["/usr/bin/time", ...format, ...argv], options);
  return Number(/(\d+) +maximum resident set size/.exec(stderr)?.[1]) * (bsd ? 1 : 1024);
}

/** A running process's resident bytes, now and at their peak. Both are NaN outside Linux. */
export function memoryOf(pid: number): { now: number; peak: number } {
  const status = process.platform === "linux" ? readFileSync(`/proc/${pid}/status`, "utf8") : "";
  const read = (field: string) =>
    Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)?.[1]) * 1024;
  return { now: read("VmRSS"), peak: read("VmHWM") };
}

/** The milliseconds that a running process's main thread has been on a CPU; NaN outside Linux. */
export function cpuTimeOf(pid: number): number {
  const path = `/proc/${pid}/schedstat`;
  return existsSync(path) ? parseInt(readFileSync(path, "utf8")) / 1e6 : NaN;
}
