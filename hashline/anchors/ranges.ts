/**
 * Sets of integers, kept as ordered, disjoint ranges in plain arrays so that they store as JSON.
 *
 * @module
 */

import { firstWhere, followLines, type Run } from "../text/runs.ts";

/** A set of integers. Each end is exclusive. */
export type Ranges = [start: number, end: number][];

/** The index of the first range that reaches past a value. */
function indexAfter(ranges: Ranges, value: number): number {
  return firstWhere(ranges.length, (index) => ranges[index][1] > value);
}

/** Adds `start..end` in place. */
export function addRange(ranges: Ranges, start: number, end: number = start + 1): void {
  if (start >= end) return;
  const first = indexAfter(ranges, start - 1);
  let last = first;
  for (; last < ranges.length && ranges[last][0] <= end; last++) {
    start = Math.min(start, ranges[last][0]);
    end = Math.max(end, ranges[last][1]);
  }
  ranges.splice(first, last - first, [start, end]);
}

/** Adds many ranges, in any order, in place. Adding them one by one would take quadratic time. */
export function addRanges(ranges: Ranges, more: Iterable<readonly [number, number]>): void {
  const all = [...ranges, ...more].sort((a, b) => a[0] - b[0]);
  ranges.length = 0;
  for (const [start, end] of all) addRange(ranges, start, end);
}

/** Removes `start..end` in place. */
export function removeRange(ranges: Ranges, start: number, end: number = start + 1): void {
  if (start >= end) return;
  const first = indexAfter(ranges, start);
  const rest: Ranges = [];
  let last = first;
  for (; last < ranges.length && ranges[last][0] < end; last++) {
    if (ranges[last][0] < start) rest.push([ranges[last][0], start]);
    if (ranges[last][1] > end) rest.push([end, ranges[last][1]]);
  }
  ranges.splice(first, last - first, ...rest);
}

/** The first value from `start` on that the set lacks. */
export function firstMissing(ranges: Ranges, start: number): number {
  const range = ranges[indexAfter(ranges, start)];
  return range && range[0] <= start ? range[1] : start;
}

/** The first value from `start` on that the set holds, or `Infinity`. */
export function firstPresent(ranges: Ranges, start: number): number {
  return Math.max(start, ranges[indexAfter(ranges, start)]?.[0] ?? Infinity);
}

/** Whether the set holds a value. */
export function includes(ranges: Ranges, value: number): boolean {
  return firstMissing(ranges, value) !== value;
}

/** Where a set of lines is after a change, less the lines that did not survive it. */
export function carryRanges(ranges: Ranges, runs: readonly Run[]): Ranges {
  const pieces: Ranges = [];
  for (const [start, end] of ranges) {
    for (const { newLine, count, kept } of followLines(runs, start, end)) {
      if (kept) pieces.push([newLine, newLine + count]);
    }
  }
  const carried: Ranges = [];
  addRanges(carried, pieces);
  return carried;
}
