/**
 * Makes visible the characters that would hide, or turn the text around them about.
 *
 * @module
 */

/** Tabs, and the joiners that emoji and some scripts are spelled with, are left alone. */
const UNSEEN = /(?!\t)[\p{Cc}\p{Bidi_Control}\u00ad\u200b\u2028\u2029\u2060-\u2064\ufeff]/u.source;
/** Tag characters can hide a whole sentence. Only a flag has a use for a few. */
const STRAY_TAG = /[\u{e0000}-\u{e007f}](?<!🏴[\u{e0000}-\u{e007f}]{1,7})/u.source;
const IN_ONE_LINE = new RegExp(`(${UNSEEN}|${STRAY_TAG})`, "gu");
const IN_LINES = new RegExp(`(?!\\r?\\n)${IN_ONE_LINE.source}`, "gu");

/** Cuts a text so that each part at an odd index is one unseen character. */
export function splitAtUnseen(text: string, { keepsLineBreaks = false } = {}): string[] {
  return text.split(keepsLineBreaks ? IN_LINES : IN_ONE_LINE);
}

/**
 * Writes each unseen character of a name or a sentence as its code, line breaks included.
 *
 * @example Usage
 * ```ts
 * import assert from "node:assert/strict";
 *
 * assert.equal(reveal("a\u202egpj.txt\n"), "a<202e>gpj.txt<0a>");
 * ```
 */
export function reveal(text: string): string {
  return text.replace(
    IN_ONE_LINE,
    (character) => `<${character.codePointAt(0)!.toString(16).padStart(2, "0")}>`,
  );
}
