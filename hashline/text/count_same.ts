import type { Lines } from "./lines.ts";

/**
 * Counts the lines that two texts have in common from a pair of lines on, whatever their endings.
 * Whole stretches are compared at once, so a long run costs little more than a short one.
 *
 * @example Usage
 * ```ts
 * import assert from "node:assert/strict";
 * import { Lines } from "./lines.ts";
 *
 * const [before, after] = [new Lines("a\nb\nc\n"), new Lines("x\nb\r\nc\n")];
 * assert.equal(countSame(before, 2, after, 2, "down"), 2);
 * assert.equal(countSame(before, 2, after, 2, "up"), 1);
 * ```
 *
 * @returns 0 if those two lines differ, or one of them does not exist.
 */
export function countSame(
  before: Lines,
  oldLine: number,
  after: Lines,
  newLine: number,
  direction: "up" | "down",
): number {
  if (Math.min(oldLine, newLine) < 1 || oldLine > before.count || newLine > after.count) return 0;
  const most = direction === "up"
    ? Math.min(oldLine, newLine)
    : Math.min(before.count - oldLine, after.count - newLine) + 1;
  let count = 0;
  let stride = 1;
  while (count < most) {
    stride = Math.min(stride, most - count);
    const offset = direction === "up" ? 1 - count - stride : count;
    if (before.span(oldLine + offset, stride) === after.span(newLine + offset, stride)) {
      count += stride;
      stride *= 2;
    } else if (stride > 1) stride = 1;
    else if (before.at(oldLine + offset) === after.at(newLine + offset)) count++;
    else break;
  }
  return count;
}
