/**
 * The spelling of anchors. Inside the library an anchor is a number, its id; ids are grouped into
 * tiers, cheapest spelling first.
 *
 * These spellings are part of the stored format.
 *
 * @module
 */

import { THREE_CHARACTERS, TWO_CHARACTERS } from "./one_token.ts";
import { addRange, firstMissing, type Ranges } from "./ranges.ts";

const ALPHABET = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
const LETTERS = 52;
const TWO_TOTAL = 62 ** 2 - 10 ** 2;
const LISTED = TWO_TOTAL + THREE_CHARACTERS.length / 3;

/** Where each tier ends. Beyond the listed anchors, all begin with a letter. */
const TIER_ENDS = [TWO_CHARACTERS.length / 2, TWO_TOTAL, LISTED];
for (let length = 4; length <= 6; length++) {
  TIER_ENDS.push(TIER_ENDS.at(-1)! + LETTERS * 62 ** (length - 1));
}

/**
 * Long anchors count up in this stride, so that neighbours look unalike. It shares no factor with
 * the size of a tier, and its inverse is found by {@linkcode unscramble}.
 */
const STRIDE = 100_003;

const SPELLINGS: readonly string[] = listSpellings();
const IDS: ReadonlyMap<string, number> = new Map(SPELLINGS.map((anchor, id) => [anchor, id]));

function listSpellings(): string[] {
  const cheap = TWO_CHARACTERS.match(/../g)!;
  const others = Array.from({ length: 62 ** 2 }, (_, index) => toBase62(index * 1433 % 62 ** 2, 2))
    .filter((anchor) => !/^\d+$/.test(anchor));
  return [...new Set([...cheap, ...others]), ...THREE_CHARACTERS.match(/.../g)!];
}

function toBase62(value: number, length: number): string {
  let text = "";
  for (; text.length < length; value = Math.floor(value / 62)) text = ALPHABET[value % 62] + text;
  return text;
}

/** Spells an id. */
export function spellAnchor(id: number): string {
  if (id < LISTED) return SPELLINGS[id];
  const tier = TIER_ENDS.findIndex((end) => id < end);
  const start = TIER_ENDS[tier - 1];
  return toBase62((id - start) * STRIDE % (TIER_ENDS[tier] - start), tier + 1);
}

/** The id that a string spells, if any. */
export function readAnchor(anchor: string): number | undefined {
  if (!/^[a-zA-Z][a-zA-Z0-9]{3,5}$/.test(anchor)) return IDS.get(anchor);
  const value = [...anchor].reduce((sum, digit) => sum * 62 + ALPHABET.indexOf(digit), 0);
  const start = TIER_ENDS[anchor.length - 2];
  return start + unscramble(value, TIER_ENDS[anchor.length - 1] - start);
}

/** Solves `index * STRIDE % size === value` by the extended Euclidean algorithm. */
function unscramble(value: number, size: number): number {
  let [rest, nextRest, factor, nextFactor] = [size, STRIDE, 0, 1];
  while (nextRest > 0) {
    const quotient = Math.floor(rest / nextRest);
    [rest, nextRest] = [nextRest, rest - quotient * nextRest];
    [factor, nextFactor] = [nextFactor, factor - quotient * nextFactor];
  }
  return Number(BigInt(value) * BigInt(factor + size) % BigInt(size));
}

/**
 * Takes an id that a file has never used from the cheapest tier that has one, and adds it to
 * `used`.
 *
 * @param cursor Counts the anchors of all files, so that each file goes on where the last left off
 * and an anchor sent with the wrong path usually names nothing.
 */
export function takeId(used: Ranges, cursor: number): number {
  const lowest = firstMissing(used, 0);
  const tier = TIER_ENDS.findIndex((end) => lowest < end);
  const start = TIER_ENDS[tier - 1] ?? 0;
  const preferred = firstMissing(used, start + cursor % (TIER_ENDS[tier] - start));
  const id = preferred < TIER_ENDS[tier] ? preferred : lowest;
  addRange(used, id);
  return id;
}

/**
 * The digits that lead every anchor once a conversation's state has been lost. No such prefix
 * begins another, and no ordinary anchor of that length begins with a digit, so anchors of
 * different epochs cannot collide.
 */
export function epochPrefix(epoch: number): string {
  return epoch < 900 ? String(100 + epoch) : `0${String(epoch % 1e9).padStart(9, "0")}`;
}
