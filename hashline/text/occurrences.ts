/** Characters handed to `indexOf`, whose worst case grows with their number. */
const HEAD_LENGTH = 16;

/**
 * Yields every offset at which `needle` occurs, in time linear in both lengths. A loop over
 * `indexOf` is quadratic where both texts repeat themselves, so this is the Knuth-Morris-Pratt
 * search, with `indexOf` only to skip ahead.
 *
 * @example Usage
 * ```ts
 * import assert from "node:assert/strict";
 *
 * assert.deepEqual([...occurrences("aaa ab", "aa")], [0, 1]);
 * ```
 */
export function* occurrences(text: string, needle: string): Generator<number, undefined> {
  if (needle === "" || needle.length > text.length) return;
  /** For each length matched so far, how much of that still matches after a step forward. */
  const fallback = new Uint32Array(needle.length + 1);
  const extend = (matched: number, code: number) => {
    while (matched > 0 && needle.charCodeAt(matched) !== code) matched = fallback[matched];
    return needle.charCodeAt(matched) === code ? matched + 1 : 0;
  };
  for (let at = 1; at < needle.length; at++) {
    fallback[at + 1] = extend(fallback[at], needle.charCodeAt(at));
  }

  const head = needle.slice(0, HEAD_LENGTH);
  for (let at = 0, matched = 0; at < text.length; at++) {
    if (matched === 0) at = text.indexOf(head, at);
    if (at < 0) return;
    matched = extend(matched, text.charCodeAt(at));
    if (matched === needle.length) yield at + 1 - matched;
  }
}
