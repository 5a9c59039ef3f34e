/**
 * The scheme `short`: two characters for a file's first 3,744 lines, unique within the file. Ids are
 * grouped into tiers, cheapest spelling first.
 *
 * @module
 */

import { THREE_CHARACTERS, TWO_CHARACTERS } from "./one_token.ts";
import { firstMissing, type Ranges } from "./ranges.ts";
import type { Scheme } from "./scheme.ts";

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

/** Hands out and spells `short` anchors. Its tables are built on first use. */
export class ShortScheme implements Scheme {
  readonly isGlobal = false;
  #spellings: string[] | undefined;
  #ids: Map<string, number> | undefined;

  get #listed(): string[] {
    return this.#spellings ??= listSpellings();
  }

  /**
   * Takes from the cheapest tier that has an id which the file has never used. Each file goes on
   * where the last left off, so an anchor sent with the wrong path often names nothing.
   */
  nextId(used: Ranges, cursor: number): number {
    const lowest = firstMissing(used, 0);
    const tier = TIER_ENDS.findIndex((end) => lowest < end);
    const start = TIER_ENDS[tier - 1] ?? 0;
    const preferred = firstMissing(used, start + cursor % (TIER_ENDS[tier] - start));
    return preferred < TIER_ENDS[tier] ? preferred : lowest;
  }

  spell(id: number): string {
    if (id < LISTED) return this.#listed[id];
    const tier = TIER_ENDS.findIndex((end) => id < end);
    const start = TIER_ENDS[tier - 1];
    return toBase62((id - start) * STRIDE % (TIER_ENDS[tier] - start), tier + 1);
  }

  read(anchor: string): number | undefined {
    if (!/^[a-zA-Z][a-zA-Z0-9]{3,5}$/.test(anchor)) {
      this.#ids ??= new Map(this.#listed.map((spelling, id) => [spelling, id]));
      return this.#ids.get(anchor);
    }
    const value = [...anchor].reduce((sum, digit) => sum * 62 + ALPHABET.indexOf(digit), 0);
    const start = TIER_ENDS[anchor.length - 2];
    return start + unscramble(value, TIER_ENDS[anchor.length - 1] - start);
  }

  /** Any string of this length is one typo from dozens of anchors, so none is a fair guess. */
  near(): number[] {
    return [];
  }

  /** Enough for a file's first twelve million anchors. */
  width(): number {
    return 4;
  }
}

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
