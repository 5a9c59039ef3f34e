/**
 * Leaves sensible blank lines where a declaration has left or arrived.
 *
 * @module
 */

import type { Declaration } from "../../hooks.ts";
import type { Lines } from "../../text/lines.ts";
import type { Splice } from "../../text/splice.ts";
import { type Spliced, spliceLines } from "../../text/splice_lines.ts";

/** No common style parts declarations by more blank lines. */
const MAX_GAP = 2;

/** How a declaration stands among its neighbours. */
export interface Spacing {
  /** The width of its indentation. A line with less belongs to its container. */
  depth: number;
  /** The blank lines that part it from a sibling. */
  gap: number;
}

/** The place in a new text where a declaration arrived, or with a count of 0 left. */
export interface Seam extends Spacing {
  line: number;
  count: number;
}

/**
 * Whether a range ends with a declaration and has blank lines, or the file's edge, on both sides.
 * It is then spaced as a symbol is. A range that takes blank lines along has seen to that itself.
 */
export function standsApart(
  lines: Lines,
  declarations: readonly Declaration[],
  [first, last]: readonly [number, number],
): boolean {
  const isEdge = (line: number) => line < 1 || line > lines.count || lines.at(line).trim() === "";
  const depth = depthOf(lines.at(first));
  const closing = declarations.find(({ line, endLine }) =>
    line >= first && endLine === last && depthOf(lines.at(line)) === depth
  );
  return closing !== undefined && isEdge(first - 1) && !isEdge(first) && isEdge(last + 1);
}

/** Measures the spacing of the declaration from `first` to `last`. */
export function spacingOf(lines: Lines, first: number, last: number): Spacing {
  const depth = depthOf(lines.at(first));
  const gaps = [blanksAround(lines, first), blanksAround(lines, last + 1)];
  const hasSibling = [gaps[0][0] - 1, gaps[1][1]].map((line) => isSibling(lines, line, depth));
  const seen = gaps.filter((_, side) => hasSibling[side]).map(([start, end]) => end - start);
  // Only one-line declarations go without.
  const least = first === last && seen.length ? 0 : 1;
  return { depth, gap: Math.min(MAX_GAP, Math.max(least, ...seen)) };
}

/**
 * Where a declaration left, the blank lines from above and below it have run together, and one of
 * the two gaps stays. Where one arrived, it gets its gap from each sibling.
 *
 * @param seams In ascending order.
 */
export function tidyBlankLines(lines: Lines, seams: readonly Seam[]): Spliced {
  /** For each stretch of blank lines, by its first: where it ends, and the seams that touch it. */
  const stretches = new Map<number, { end: number; left: Seam[]; least: number }>();
  const stretchAt = (line: number) => {
    const [start, end] = blanksAround(lines, line);
    if (!stretches.has(start)) stretches.set(start, { end, left: [], least: 0 });
    return { start, stretch: stretches.get(start)! };
  };
  for (const seam of seams) {
    const { line, count, depth, gap } = seam;
    const above = stretchAt(line);
    if (count === 0) {
      above.stretch.left.push(seam);
      continue;
    }
    const below = stretchAt(line + count).stretch;
    // A one-line declaration joins a list of lines, such as constants, without parting it.
    const isInList = count === 1 && above.start === line && below.end === line + 1 &&
      line > 1 && line < lines.count && [line - 1, line + 1].every((at) =>
        depthOf(lines.at(at)) === depth
      );
    if (isInList) continue;
    if (isSibling(lines, above.start - 1, depth)) {
      above.stretch.least = Math.max(above.stretch.least, gap);
    }
    if (isSibling(lines, below.end, depth)) below.least = Math.max(below.least, gap);
  }

  const splices: Splice[] = [];
  for (const [start, { end, left, least }] of stretches) {
    const remaining = left.length ? gapAfterLeaving(lines, start, end, left) : end - start;
    const wanted = Math.max(least, remaining);
    const kept = Math.min(wanted, end - start);
    if (wanted === end - start) continue;
    splices.push({
      start: lines.start(start + kept),
      end: lines.start(end),
      text: "\n".repeat(wanted - kept),
    });
  }
  return spliceLines(lines, splices);
}

function gapAfterLeaving(lines: Lines, start: number, end: number, left: readonly Seam[]): number {
  if (start === 1 || end > lines.count) return 0;
  const [first, last] = [left[0], left.at(-1)!];
  const [above, below] = [first.line - start, end - last.line];
  if (!isSibling(lines, end, last.depth)) return below;
  return isSibling(lines, start - 1, first.depth) ? Math.max(above, below) : above;
}

/** The blank lines that touch the top of a line. The end is exclusive. */
function blanksAround(lines: Lines, line: number): [start: number, end: number] {
  let [start, end] = [line, line];
  while (start > 1 && lines.at(start - 1).trim() === "") start--;
  while (end <= lines.count && lines.at(end).trim() === "") end++;
  return [start, end];
}

/** Whether a line exists, and is not the edge of the container of a declaration at this depth. */
function isSibling(lines: Lines, line: number, depth: number): boolean {
  if (line < 1 || line > lines.count) return false;
  return depthOf(lines.at(line)) >= depth && !/^<\/?script\b/.test(lines.at(line));
}

/** The width of a line's indentation. */
export function depthOf(line: string): number {
  return marginOf(line).length;
}

/** A line's indentation. */
export function marginOf(line: string): string {
  return /^[ \t]*/.exec(line)![0];
}
