import { Lines } from "./lines.ts";
import { findTables } from "./scan/find_tables.ts";

/** Lines that a change wrote. A deletion has none, and stands before its `newLine`. */
export interface WrittenLines {
  /** The first line, counted from 1 in the new text. */
  newLine: number;
  /** How many lines. */
  newCount: number;
}

const LINE_BREAK = /\r\n?|\n/;

/**
 * Finds the tables that a change altered or added. One that was only moved, or only got other line
 * endings, is neither.
 *
 * @example Usage
 * ```ts
 * import assert from "node:assert/strict";
 *
 * const before = "|a|\n|-|\n\n|b|\n|-|\n";
 * assert.deepEqual(findChangedTables(before, `${before}|c|\n`), [4]);
 * ```
 *
 * @param before The earlier document; empty for a new one.
 * @param after The document now.
 * @param written Where the change was, ascending, if that is known. It tells equal tables apart.
 * @returns The line of each one's header in `after`, as the option `only` takes them.
 */
export function findChangedTables(
  before: string,
  after: string,
  written?: readonly WrittenLines[],
): number[] {
  const [oldLines, newLines] = [before, after]
    .map((text) => text.replace(/^\ufeff/, "").split(LINE_BREAK));
  const stretches = written ?? [betweenCommonEnds(oldLines, newLines)];

  const unmatched = new Map<string, number>();
  for (const { source } of listTables(before, oldLines)) {
    unmatched.set(source, (unmatched.get(source) ?? 0) + 1);
  }
  function takeEqual(source: string): boolean {
    const count = unmatched.get(source) ?? 0;
    if (count > 0) unmatched.set(source, count - 1);
    return count > 0;
  }

  // Tables away from the change take their equals first, so that a copy counts as the new one.
  const tables = listTables(after, newLines);
  const [overlaps, borders] = [0, 1].map((margin) => overlapping(stretches, margin));
  const inside = [];
  const changed = [];
  for (const table of tables) {
    if (overlaps(table)) inside.push(table);
    // A table that borders the change may have lost its last row, or been split in two.
    else if (!takeEqual(table.source) && borders(table)) changed.push(table);
  }
  return [...changed, ...inside.filter(({ source }) => !takeEqual(source))]
    .map(({ line }) => line).sort((a, b) => a - b);
}

interface TableSource {
  line: number;
  rows: number;
  source: string;
}

function listTables(text: string, lines: readonly string[]): TableSource[] {
  const tables: TableSource[] = [];
  findTables(new Lines(text), true, ({ line, rows }) => {
    tables.push({ line, rows, source: lines.slice(line - 1, line - 1 + rows).join("\n") });
  });
  return tables;
}

/** Makes a test of whether a stretch comes within `margin` lines of a table. Ask it in order. */
function overlapping(stretches: readonly WrittenLines[], margin: number) {
  let next = 0;
  return ({ line, rows }: TableSource): boolean => {
    while (
      next < stretches.length && stretches[next].newLine + stretches[next].newCount + margin <= line
    ) next++;
    return next < stretches.length && stretches[next].newLine - margin < line + rows;
  };
}

function betweenCommonEnds(before: readonly string[], after: readonly string[]): WrittenLines {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  let tail = 0;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { newLine: head + 1, newCount: after.length - head - tail };
}
