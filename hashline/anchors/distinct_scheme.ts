/**
 * The scheme `distinct`: every line of a conversation has an anchor of its own, and no typo turns
 * one anchor into another.
 *
 * Ids count up through tiers, cheapest first:
 *
 * | Letters | Example             | Tokens |
 * | ------- | ------------------- | ------ |
 * | 3 to 6  | `owl`               | 1      |
 * | 7       | `axyBits`           | 2      |
 * | 9       | `gyptPlant`         | 2      |
 * | 13      | `clesMountPoll`     | 3 or 4 |
 * | 17      | `madeTypesWeekGive` | more   |
 *
 * Within each list of parts, no two are within one typo. Two anchors of one tier therefore differ by
 * more than that in some part, and anchors of different tiers differ by two letters in length. The
 * exception, words of six letters beside anchors of seven, is checked when the lists are made.
 *
 * @module
 */

import type { Scheme } from "./scheme.ts";
import { typosOf } from "./typos.ts";
import { LONG_HEADS, LONG_TAILS, SHORT_HEADS, SHORT_TAILS, WORDS } from "./words.ts";

const LETTERS = "abcdefghijklmnopqrstuvwxyz";

/**
 * How far the later parts move on from one anchor to the next, as a share of their list. With the
 * golden ratio, the head of one row and the tail of a row near it make an anchor from far ahead,
 * which is very unlikely to be in use.
 */
const STRIDE = 0.382;

/** The spellings that one part of an anchor can have. */
class Parts {
  readonly list: string[];
  readonly stride: number;
  readonly #indexes: Map<string, number>;

  constructor(text: string) {
    this.list = text.trim().split(/\s/);
    this.stride = Math.round(STRIDE * this.list.length);
    this.#indexes = new Map(this.list.map((part, index) => [part.toLowerCase(), index]));
  }

  /** The place of a part that is given in lower case. */
  indexOf(part: string): number | undefined {
    return this.#indexes.get(part);
  }
}

/** The anchors that are a head followed by one part from each list of tails. */
class Tier {
  readonly size: number;
  readonly #heads: Parts;
  readonly #tails: Parts[];
  readonly #tailLetters: number;

  constructor(heads: Parts, ...tails: Parts[]) {
    this.#heads = heads;
    this.#tails = tails;
    this.size = tails.reduce((size, { list }) => size * list.length, heads.list.length);
    this.#tailLetters = tails.reduce((sum, { list }) => sum + list[0].length, 0);
  }

  /** Counts as an odometer does, with the head turning fastest and each tail set ahead by it. */
  spell(index: number): string {
    const heads = this.#heads.list;
    const head = index % heads.length;
    let anchor = heads[head];
    let rest = Math.floor(index / heads.length);
    for (const { list, stride } of this.#tails) {
      anchor += list[(rest + head * stride) % list.length];
      rest = Math.floor(rest / list.length);
    }
    return anchor;
  }

  /** The reverse of {@linkcode spell}, for an anchor in lower case. */
  read(anchor: string): number | undefined {
    let offset = Math.max(0, anchor.length - this.#tailLetters);
    const head = this.#heads.indexOf(anchor.slice(0, offset));
    if (head === undefined) return undefined;
    let index = head;
    let weight = this.#heads.list.length;
    for (const tails of this.#tails) {
      const { list, stride } = tails;
      const tail = tails.indexOf(anchor.slice(offset, offset + list[0].length));
      if (tail === undefined) return undefined;
      index += weight * ((tail + head * (list.length - stride)) % list.length);
      weight *= list.length;
      offset += list[0].length;
    }
    return index;
  }
}

/** Hands out and spells `distinct` anchors. Its tables are built on first use. */
export class DistinctScheme implements Scheme {
  readonly isGlobal = true;
  #built: Tier[] | undefined;

  get #tiers(): Tier[] {
    if (this.#built) return this.#built;
    const [words, shortHeads, shortTails, longHeads, longTails] = [
      WORDS,
      SHORT_HEADS,
      SHORT_TAILS,
      LONG_HEADS,
      LONG_TAILS,
    ].map((text) => new Parts(text));
    return this.#built = [
      new Tier(words),
      new Tier(shortHeads, shortTails),
      new Tier(longHeads, longTails),
      new Tier(longHeads, longTails, shortTails),
      new Tier(longHeads, longTails, shortTails, shortTails),
    ];
  }

  nextId(_used: unknown, cursor: number): number {
    return cursor;
  }

  spell(id: number): string {
    let index = id;
    for (const tier of this.#tiers) {
      if (index < tier.size) return tier.spell(index);
      index -= tier.size;
    }
    throw new RangeError(`This conversation has used all of its ${id} anchors. Start a new one.`);
  }

  read(anchor: string): number | undefined {
    const id = this.#readLowerCase(anchor.toLowerCase());
    return id !== undefined && this.spell(id) === anchor ? id : undefined;
  }

  near(anchor: string): number[] {
    return [...typosOf(anchor.toLowerCase(), LETTERS)]
      .flatMap((typo) => this.#readLowerCase(typo) ?? []);
  }

  /** Anchors never get shorter, so the last is the widest. */
  width(count: number): number {
    return this.spell(count).length;
  }

  #readLowerCase(anchor: string): number | undefined {
    let start = 0;
    for (const tier of this.#tiers) {
      const index = tier.read(anchor);
      if (index !== undefined) return start + index;
      start += tier.size;
    }
  }
}
