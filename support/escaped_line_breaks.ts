/**
 * Whether a text looks as if its line breaks were escaped once too often: it has none, but several
 * `\n` outside quotes.
 *
 * @example Usage
 * ```ts
 * import assert from "node:assert/strict";
 *
 * assert(hasEscapedLineBreaks(String.raw`Fix the cart\n\nIt lost items.`));
 * assert(!hasEscapedLineBreaks(String.raw`print("a\nb\n")`));
 * ```
 */
export function hasEscapedLineBreaks(text: string): boolean {
  if (text.trimEnd().includes("\n")) return false;
  let quote: string | undefined;
  let outside = 0;
  // An escape, or a quote other than the apostrophe inside a word.
  for (const [token] of text.matchAll(/\\.|["`]|(?<!\w\w)'|'(?![a-z])/g)) {
    if (token === "\\n" && quote === undefined) outside++;
    else if (token === quote) quote = undefined;
    else if (token.length === 1) quote ??= token;
  }
  return outside >= 2;
}
