/**
 * Every string that one slip makes of a word: a character changed, added or dropped, or two
 * neighbours swapped. The word itself is among them.
 *
 * @example Usage
 * ```ts
 * import assert from "node:assert/strict";
 *
 * assert.deepEqual([...typosOf("ab", "a")].sort(), ["a", "aa", "aab", "ab", "aba", "b", "ba"]);
 * ```
 *
 * @param alphabet The characters that a slip can bring in.
 */
export function typosOf(word: string, alphabet: string): Set<string> {
  const typos = new Set([word]);
  for (let at = 0; at <= word.length; at++) {
    const [before, after] = [word.slice(0, at), word.slice(at + 1)];
    typos.add(before + after);
    if (after) typos.add(before + after[0] + word[at] + after.slice(1));
    for (const character of alphabet) {
      typos.add(before + character + after);
      typos.add(before + character + word.slice(at));
    }
  }
  return typos;
}
