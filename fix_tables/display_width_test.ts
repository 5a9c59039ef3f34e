import assert from "node:assert/strict";
import { test } from "node:test";
import { eastAsianWidth } from "get-east-asian-width";
import { displayWidth } from "./display_width.ts";

const WIDTHS: Record<string, [string, number]> = {
  "ASCII, with a tab and a control character": ["a\t\x01", 3],
  "fullwidth and halfwidth forms": ["Ａｶﾞ", 4],
  "decomposed Hangul": ["한글".normalize("NFD"), 4],
  "a syllable with a separate final": ["\ud558\u11ab", 2],
  "decomposed kana": ["が".normalize("NFD"), 2],
  "Devanagari with spacing marks": ["हिन्दी", 3],
  "a soft hyphen and direction marks": ["a\u00adb\u200f\u2066", 2],
  "an Arabic number sign": ["\u0600", 1],
  "a joiner between letters": ["a\u200db", 2],
  "a selector after a letter or a digit": ["a\ufe0f1\ufe0f", 2],
  "a text selector": ["⚠\ufe0e", 1],
  "a narrow symbol with a skin tone": ["☝🏽", 2],
  "a skin tone after a letter": ["a🏽", 3],
  "an emoji newer than the runtime, with a skin tone": ["\u{1faf9}🏽", 2],
  "a sequence that starts narrow": ["🏳\ufe0f\u200d🌈", 2],
  "a couple with two skin tones": ["🧑🏻\u200d❤\ufe0f\u200d💋\u200d🧑🏼", 2],
  "a subdivision flag": ["🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}", 2],
  "a flag and half of another": ["🇵🇹🇰", 3],
  "a keycap with no selector": ["#\u20e3", 2],
  "a lone surrogate": ["\ud83c", 1],
};

for (const [name, [text, width]] of Object.entries(WIDTHS)) {
  test(`displayWidth() measures ${name}`, () => assert.equal(displayWidth(text), width));
}

test("displayWidth() follows East_Asian_Width for every visible code point", () => {
  for (let point = 0; point < 0x40000; point++) {
    const character = String.fromCodePoint(point);
    if (/[\p{M}\p{Cf}]/u.test(character)) continue;
    if (displayWidth(character) !== eastAsianWidth(point)) assert.fail(`U+${point.toString(16)}`);
  }
});
