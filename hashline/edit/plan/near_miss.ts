/**
 * Explains why `old_string` was not found.
 *
 * @module
 */

import { occurrences } from "../../text/occurrences.ts";
import { SimplifiedText } from "../../text/simplified_text.ts";

/** A longer text is not searched for look-alikes, as that takes memory for each of its spaces. */
const MAX_CHARACTERS = 4_000_000;
/** Parts of the needle that are looked for, longest first. */
const MAX_PARTS = 8;

const NAMES: Record<string, string> = {
  "": "nothing",
  "\n": "a line break",
  "\t": "a tab",
  " ": "a space",
  "\u00A0": "a no-break space (U+00A0)",
};

/** Text that differs from what was wanted only in characters that are easily confused. */
export interface LookAlike {
  /** The offset at which it begins. */
  start: number;
  /** Where it ends, exclusive. */
  end: number;
  /** The offset of its first difference. */
  at: number;
  /** The character there, in words. */
  found: string;
  /** The character that was wanted there, in words. */
  wanted: string;
}

/**
 * Finds the first text that equals `needle` apart from spaces, accents, invisible characters, and
 * the forms of quotes, dashes and punctuation.
 *
 * @example Usage
 * ```ts
 * import assert from "node:assert/strict";
 *
 * assert.equal(findLookAlike("it’s", "it's")?.found, "’ (U+2019)");
 * ```
 */
export function findLookAlike(text: string, needle: string): LookAlike | undefined {
  if (text.length + needle.length > MAX_CHARACTERS) return undefined;
  needle = needle.replaceAll("\r\n", "\n");
  const [simple, wanted] = [simplify(text), simplify(needle)];
  const offset = occurrences(simple.text, wanted.text).next().value;
  if (offset === undefined) return undefined;
  const [start, end] = simple.toOriginal(offset, offset + wanted.text.length);
  const [needleStart] = wanted.toOriginal(0, 0);

  let [at, needleAt] = [start, needleStart];
  for (; needleAt < needle.length; at++, needleAt++) {
    if (text.startsWith("\r\n", at)) at++;
    if (text[at] !== needle[needleAt]) break;
  }
  if (needleAt === needle.length) {
    // All from the first visible character on is equal, so the indentation differs.
    [at, needleAt] = [start - 1, needleStart - 1];
    while (needleAt > 0 && text[at] === needle[needleAt]) at--, needleAt--;
  }
  const found = describe(text, at);
  return { start, end, at: Math.max(at, 0), found, wanted: describe(needle, needleAt) };
}

/** The offset of the longest line or cell of `needle` that the text holds, if it holds any. */
export function findLongestPart(text: string, needle: string): number | undefined {
  const parts = needle.split(/[\n|]/).map((part) => part.trim()).filter((part) => part.length > 2);
  for (const part of parts.sort((a, b) => b.length - a.length).slice(0, MAX_PARTS)) {
    const at = occurrences(text, part).next().value;
    if (at !== undefined) return at;
  }
}

function simplify(text: string): SimplifiedText {
  return new SimplifiedText(text, /[ \t\r]+|[^\n!-~]/gu, (match) =>
    match.normalize("NFKD")
      .replace(/[\s\p{M}\p{Cf}]/gu, "")
      .replace(/[‘’‚‛′ʼ]/, "'")
      .replace(/[“”„‟«»]/, '"')
      .replace(/[\p{Pd}−]/u, "-"));
}

/** Names the character at an offset, with the marks that combine with it. */
function describe(text: string, at: number): string {
  if (/[\uDC00-\uDFFF]/.test(text[at] ?? "")) at--;
  const rest = at < 0 ? "" : text.slice(at, at + 8).replace(/^\r\n/, "\n");
  const [character = ""] = /^.\p{M}*/su.exec(rest) ?? [];
  if (Object.hasOwn(NAMES, character)) return NAMES[character];
  if (/^[!-~]$/.test(character)) return character;
  const codes = [...character].map((part) =>
    `U+${part.codePointAt(0)!.toString(16).toUpperCase().padStart(4, "0")}`
  );
  return `${character} (${codes.join(" ")})`;
}
