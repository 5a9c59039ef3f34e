/** Characters looked at; a file's style shows long before that. */
const SAMPLE = 100_000;

/**
 * Guesses one level of a text's indentation: what a line most often adds to the indentation of the
 * line before it. A single space, and the stars of a block comment, are alignment and do not count.
 *
 * @example Usage
 * ```ts
 * import assert from "node:assert/strict";
 *
 * assert.equal(indentUnit("a {\n    b {\n        c\n"), "    ");
 * assert.equal(indentUnit("a {\n\tb\n"), "\t");
 * ```
 *
 * @returns `undefined` if the text is never indented.
 */
export function indentUnit(text: string): string | undefined {
  const counts = new Map<string, number>();
  let previous = "";
  for (const [, indent] of text.slice(0, SAMPLE).matchAll(/^([ \t]*)[^\s*]/gm)) {
    let shared = 0;
    while (shared < previous.length && previous[shared] === indent[shared]) shared++;
    const added = indent.slice(shared);
    if (indent.length > previous.length && added !== " ") {
      counts.set(added, (counts.get(added) ?? 0) + 1);
    }
    previous = indent;
  }
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0];
}
