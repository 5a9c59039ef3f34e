import { WIDE_RANGES } from "./wide_ranges.ts";

const ZERO_WIDTH_JOINER = 0x200d;
const EMOJI_SELECTOR = 0xfe0f;
const KEYCAP = 0x20e3;

/** Marks and format characters, but for the number signs of Arabic, Syriac and Kaithi. */
const INVISIBLE =
  /(?![\u0600-\u0605\u06dd\u070f\u0890\u0891\u08e2\u{110bd}\u{110cd}])[\p{M}\p{Cf}]/u;

/** Several code points that are drawn as one glyph, two columns wide. */
const CLUSTER = new RegExp(
  [
    /[#*0-9]\ufe0f?\u20e3/u,
    /\p{Regional_Indicator}{2}/u,
    /\p{ExtPict}\ufe0f?\p{EMod}?(?:\u200d\p{ExtPict}\ufe0f?\p{EMod}?){1,9}/u,
    /\p{ExtPict}\ufe0f?\p{EMod}/u,
    /\p{ExtPict}\ufe0f/u,
    /[\u1100-\u115f\ua960-\ua97c\uac00-\ud7a3][\u1160-\u11ff\ud7b0-\ud7fb]{1,9}/u,
  ].map((pattern) => pattern.source).join("|"),
  "uy",
);

const UNKNOWN = -1;

/** The width of each code point that has been looked up, as far as the last emoji. */
const knownWidths = new Int8Array(0x20000).fill(UNKNOWN);

/**
 * Measures how many columns a text takes in a terminal or a monospaced editor.
 *
 * East Asian wide and fullwidth characters, whole emoji and decomposed Hangul syllables count 2.
 * Combining marks and invisible format characters count 0. Everything else counts 1, including
 * tabs, characters of ambiguous width, and symbols in text style such as a bare `⚠`.
 *
 * @example Usage
 * ```ts
 * import assert from "node:assert/strict";
 *
 * assert.equal(displayWidth("東京 ok"), 7);
 * assert.equal(displayWidth("cafe\u0301"), 4);
 * ```
 *
 * @param text One line of text.
 * @returns Its width in columns.
 */
export function displayWidth(text: string): number {
  return widthBetween(text, 0, text.length);
}

/** The {@linkcode displayWidth} of a stretch of `text` that does not end inside a glyph. */
export function widthBetween(text: string, start: number, end: number): number {
  let width = 0;
  let index = start;
  while (index < end) {
    const point = text.codePointAt(index)!;
    const next = index + (point > 0xffff ? 2 : 1);
    if (next < end && mayContinueCluster(text.charCodeAt(next))) {
      CLUSTER.lastIndex = index;
      if (CLUSTER.test(text)) {
        width += 2;
        index = CLUSTER.lastIndex;
        continue;
      }
    }
    width += point < knownWidths.length ? rememberedWidth(point) : pointWidth(point);
    index = next;
  }
  return width;
}

function rememberedWidth(point: number): number {
  if (knownWidths[point] === UNKNOWN) knownWidths[point] = pointWidth(point);
  return knownWidths[point];
}

function pointWidth(point: number): number {
  if (INVISIBLE.test(String.fromCodePoint(point))) return 0;
  return isWide(point) ? 2 : 1;
}

/** Whether a code unit can be the second of a cluster. Skin tones and flags start with U+D83C. */
function mayContinueCluster(unit: number): boolean {
  return unit >= 0x1160 &&
    (unit <= 0x11ff || unit === ZERO_WIDTH_JOINER || unit === KEYCAP || unit === EMOJI_SELECTOR ||
      unit === 0xd83c || (unit >= 0xd7b0 && unit <= 0xd7fb));
}

function isWide(point: number): boolean {
  let low = 0;
  let high = WIDE_RANGES.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (WIDE_RANGES[middle] <= point) low = middle + 1;
    else high = middle;
  }
  return low % 2 === 1;
}
