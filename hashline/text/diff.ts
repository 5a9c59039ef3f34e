/**
 * Compares two lists of lines. Line numbers start at 1.
 *
 * @module
 */

import { diffArrays } from "diff";
import type { Hunk } from "../results.ts";
import type { Lines } from "./lines.ts";
import { appendRun, hunksBetween, type Run } from "./runs.ts";

/** A diff can take quadratic time. After this long, all between the common ends counts as changed. */
const TIMEOUT_MS = 300;
/** Lines in a run that a diff would hardly ever give up for a better alignment. */
const LONG_RUN = 100;

/** The lines that two versions have in common, ascending in both. */
export function commonLines(
  before: readonly string[],
  after: readonly string[],
  timeout: number = TIMEOUT_MS,
): Run[] {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-tail - 1) === after.at(-tail - 1)) tail++;
  const [old, fresh] = [before, after].map((lines) => lines.slice(head, lines.length - tail));

  const runs: Run[] = [];
  appendRun(runs, 1, 1, head);
  let [oldLine, newLine] = [head + 1, head + 1];
  for (const { added, removed, count } of diffArrays(old, fresh, { timeout }) ?? []) {
    if (!added && !removed) appendRun(runs, oldLine, newLine, count);
    if (!added) oldLine += count;
    if (!removed) newLine += count;
  }
  appendRun(runs, before.length - tail + 1, after.length - tail + 1, tail);
  return runs;
}

/**
 * Like {@linkcode commonLines}, but quick for a few changes in a long file: long runs that are
 * already known to have survived are taken as they are, and only the gaps between them compared.
 *
 * @param survivors Runs of equal lines, ordered by old line. If long ones cross, none is used.
 */
export function commonLinesAround(before: Lines, after: Lines, survivors: readonly Run[]): Run[] {
  const long = survivors.filter(([, , count]) => count >= LONG_RUN);
  const isInOrder = long.every(([, to], index) => index === 0 || to > long[index - 1][1]);
  const end: Run = [before.count + 1, after.count + 1, 0];
  const deadline = Date.now() + TIMEOUT_MS;
  const runs: Run[] = [];
  let [oldLine, newLine] = [1, 1];
  for (const [from, to, count] of isInOrder ? [...long, end] : [end]) {
    const [old, fresh] = [
      before.slice(oldLine, from - oldLine),
      after.slice(newLine, to - newLine),
    ];
    for (const run of commonLines(old, fresh, Math.max(0, deadline - Date.now()))) {
      appendRun(runs, oldLine + run[0] - 1, newLine + run[1] - 1, run[2]);
    }
    appendRun(runs, from, to, count);
    [oldLine, newLine] = [from + count, to + count];
  }
  return runs;
}

/**
 * The stretches in which two versions differ, in order.
 *
 * @example Usage
 * ```ts
 * import assert from "node:assert/strict";
 *
 * assert.deepEqual(diffLines(["a", "b", "c"], ["a", "x", "y", "c"]), [
 *   { oldLine: 2, oldCount: 1, newLine: 2, newCount: 2 },
 * ]);
 * ```
 */
export function diffLines(before: readonly string[], after: readonly string[]): Hunk[] {
  return hunksBetween(commonLines(before, after), before.length, after.length);
}
