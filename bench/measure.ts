/**
 * Time and memory, measured so that a busy machine slows every contender alike.
 *
 * @module
 */
import { readFileSync } from "node:fs";
import process from "node:process";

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
  const lanes = await rotate(Object.keys(contenders) as Name[], warmups + rounds, async (name) => {
    await before?.(name);
    const start = performance.now();
    await contenders[name]();
    return performance.now() - start;
  });
  const timings = lanes.map(([name, times]) => {
    const counted = times.slice(warmups);
    return [name, { median: median(counted), min: Math.min(...counted) }];
  });
  return Object.fromEntries(timings);
}

/**
 * As {@linkcode race}, for contenders that time themselves in another process.
 *
 * @returns Each one's median milliseconds, after one round that does not count.
 */
export async function takeTurns<Name extends string>(
  contenders: Record<Name, () => Promise<number>>,
  rounds: number,
): Promise<Record<Name, number>> {
  const names = Object.keys(contenders) as Name[];
  const lanes = await rotate(names, 1 + rounds, (name) => contenders[name]());
  const medians = lanes.map(([name, times]) => [name, median(times.slice(1))]);
  return Object.fromEntries(medians);
}

/**
 * Measures each contender once a round, each round starting with the next one.
 *
 * @returns The contenders in their order, each with its results by round.
 */
export async function rotate<Contender, Result>(
  contenders: readonly Contender[],
  rounds: number,
  measure: (contender: Contender) => Promise<Result>,
): Promise<[Contender, Result[]][]> {
  const lanes = contenders.map((contender): [Contender, Result[]] => [contender, []]);
  for (let round = 0; round < rounds; round++) {
    for (let turn = 0; turn < lanes.length; turn++) {
      const [contender, results] = lanes[(round + turn) % lanes.length];
      results.push(await measure(contender));
    }
  }
  return lanes;
}

/** A call's text, and the milliseconds until it came. */
export async function timed(call: () => Promise<string>): Promise<{ text: string; ms: number }> {
  const start = performance.now();
  const text = await call();
  return { text, ms: performance.now() - start };
}

/** The middle value, or the mean of the middle two. */
export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** A running process's resident bytes, now and at their peak. Both are NaN outside Linux. */
export function memoryOf(pid: number): { now: number; peak: number } {
  const status = process.platform === "linux" ? readFileSync(`/proc/${pid}/status`, "utf8") : "";
  const read = (field: string) =>
    Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)?.[1]) * 1024;
  return { now: read("VmRSS"), peak: read("VmHWM") };
}
