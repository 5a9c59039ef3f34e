/**
 * Compares two lists of lines. Line numbers start at 1.
 *
 * @module
 */

import { diffArrays } from "diff";
import type { Hunk } from "../results.ts";
import { appendRun, hunksBetween, type Run } from "./runs.ts";

/** A diff can take quadratic time. After this long, all between the common ends counts as changed. */
const TIMEOUT_MS = 300;

/** The lines that two versions have in common, ascending in both. */
export function commonLines(before: readonly string[], after: readonly string[]): Run[] {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-tail - 1) === after.at(-tail - 1)) tail++;
  const [old, fresh] = [before, after].map((lines) => lines.slice(head, lines.length - tail));

  const runs: Run[] = [];
  appendRun(runs, 1, 1, head);
  let [oldLine, newLine] = [head + 1, head + 1];
  for (const { added, removed, count } of diffArrays(old, fresh, { timeout: TIMEOUT_MS }) ?? []) {
    if (!added && !removed) appendRun(runs, oldLine, newLine, count);
    if (!added) oldLine += count;
    if (!removed) newLine += count;
  }
  appendRun(runs, before.length - tail + 1, after.length - tail + 1, tail);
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
