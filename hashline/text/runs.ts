import type { Hunk } from "../results.ts";

/**
 * Consecutive lines that went from one version of a file into the next. `[5, 7, 3]` says that lines
 * 5 to 7 are now lines 7 to 9.
 */
export type Run = [oldLine: number, newLine: number, count: number];

/** Adds a run to an ordered list, joining it to the last one where it continues that. */
export function appendRun(runs: Run[], oldLine: number, newLine: number, count: number): void {
  if (count <= 0) return;
  const last = runs.at(-1);
  if (last && last[0] + last[2] === oldLine && last[1] + last[2] === newLine) last[2] += count;
  else runs.push([oldLine, newLine, count]);
}

/** The same runs, leading from the new version back to the old. */
export function invertRuns(runs: readonly Run[]): Run[] {
  return runs.map(([oldLine, newLine, count]): Run => [newLine, oldLine, count])
    .sort((a, b) => a[0] - b[0]);
}

/** The first index in `0..length` for which a condition, false and then true, holds. */
export function firstWhere(length: number, holds: (index: number) => boolean): number {
  let low = 0;
  let high = length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (holds(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/**
 * Cuts the old lines `start..end` (exclusive) into the pieces that survive, with their new first
 * line, and those that do not, with the line at which they would be.
 *
 * @param runs Ordered by old line.
 */
export function* followLines(
  runs: readonly Run[],
  start: number,
  end: number,
): Generator<{ oldLine: number; newLine: number; count: number; kept: boolean }> {
  let index = firstWhere(runs.length, (at) => runs[at][0] + runs[at][2] > start);
  for (let oldLine = start; oldLine < end;) {
    const next = runs[index];
    const kept = next !== undefined && next[0] <= oldLine;
    const [from, to] = (kept ? next : runs[index - 1]) ?? [1, 1];
    const stop = Math.min(end, kept ? next[0] + next[2] : next?.[0] ?? end);
    yield { oldLine, newLine: oldLine - from + to, count: stop - oldLine, kept };
    oldLine = stop;
    if (kept) index++;
  }
}

/** The stretches between runs that ascend in both versions. */
export function hunksBetween(runs: readonly Run[], oldTotal: number, newTotal: number): Hunk[] {
  const hunks: Hunk[] = [];
  let oldLine = 1;
  let newLine = 1;
  for (const [from, to, count] of [...runs, [oldTotal + 1, newTotal + 1, 0]]) {
    if (from > oldLine || to > newLine) {
      hunks.push({ oldLine, oldCount: from - oldLine, newLine, newCount: to - newLine });
    }
    oldLine = from + count;
    newLine = to + count;
  }
  return hunks;
}

/** The lines that survive two changes in turn, leading from the first version to the third. */
export function composeRuns(first: readonly Run[], second: readonly Run[]): Run[] {
  const runs: Run[] = [];
  for (const [from, to, length] of first) {
    for (const { oldLine, newLine, count, kept } of followLines(second, to, to + length)) {
      if (kept) appendRun(runs, from + oldLine - to, newLine, count);
    }
  }
  return runs;
}
