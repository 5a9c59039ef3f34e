import { firstWhere } from "./runs.ts";

/**
 * A text with differences that do not matter taken out, so that it can be searched literally. It
 * leads from its own offsets back to the original's.
 *
 * @example Usage
 * ```ts
 * import assert from "node:assert/strict";
 *
 * const simplified = new SimplifiedText("a   b", / +/g, () => "");
 * assert.equal(simplified.text, "ab");
 * assert.deepEqual(simplified.toOriginal(1, 2), [4, 5]);
 * ```
 */
export class SimplifiedText {
  /** The text after the replacements. */
  readonly text: string;
  /** Where each replacement that changed the length ends in this text. */
  readonly #ends: number[] = [];
  /** How far the original is ahead after it. */
  readonly #shifts: number[] = [];
  /** Whether it left nothing. */
  readonly #isEmpty: boolean[] = [];

  /** @param pattern Global, and without groups. */
  constructor(original: string, pattern: RegExp, replace: (match: string, at: number) => string) {
    let shift = 0;
    this.text = original.replace(pattern, (match: string, at: number) => {
      const replacement = replace(match, at);
      if (replacement.length !== match.length) {
        shift += match.length - replacement.length;
        this.#ends.push(at + match.length - shift);
        this.#shifts.push(shift);
        this.#isEmpty.push(replacement === "");
      }
      return replacement;
    });
  }

  /** The original of a stretch, without what was removed at its edges. */
  toOriginal(start: number, end: number): [start: number, end: number] {
    const ends = this.#ends;
    const beforeStart = firstWhere(ends.length, (index) => ends[index] > start);
    const beforeEnd = firstWhere(
      ends.length,
      (index) => ends[index] > end || (ends[index] === end && this.#isEmpty[index]),
    );
    return [start + (this.#shifts[beforeStart - 1] ?? 0), end + (this.#shifts[beforeEnd - 1] ?? 0)];
  }
}
