import type { Lines } from "../text/lines.ts";

/** The line is not unique in both versions. */
const NO_PARTNER = -1;
const NOT_ASKED = -2;
const END = -1;

/** What two lines must have in common to be twins. */
type KeyOf = (text: string) => string;
const trimmed: KeyOf = (text) => text.trim();
const exact: KeyOf = (text) => text;

/**
 * Tells which lines of two versions have the same text. Indexes here start at 0.
 *
 * Matching asks about few lines, mostly those near a change. So all lines are only sorted into
 * buckets by a cheap fingerprint, and a bucket's texts are compared when one of them is asked about.
 */
export class Twins {
  readonly #old: Buckets;
  readonly #fresh: Buckets;
  readonly #partner: Int32Array;
  /** How often each old line's text stands in the old version. */
  readonly #copies: Int32Array;

  constructor(old: Lines, fresh: Lines) {
    const size = 2 ** Math.ceil(Math.log2(old.count / 4 + 1));
    this.#old = new Buckets(old, size);
    this.#fresh = new Buckets(fresh, size);
    this.#partner = new Int32Array(old.count).fill(NOT_ASKED);
    this.#copies = new Int32Array(old.count).fill(NOT_ASKED);
  }

  /**
   * The new index of an old line that is unique in both versions; otherwise -1. Indentation does not
   * make a line unique, or re-indenting one block could pass it off as its deeper twin.
   */
  partnerOf(index: number): number {
    if (this.#partner[index] !== NOT_ASKED) return this.#partner[index];
    if (this.#old.hasTwinNext(index, trimmed)) return NO_PARTNER;
    const bucket = this.#old.bucketOf(index);
    const freshGroups = this.#fresh.group(bucket, trimmed);
    for (const [key, indexes] of this.#old.group(bucket, trimmed)) {
      const others = freshGroups.get(key);
      const isUnique = indexes.length === 1 && others?.length === 1 &&
        this.#old.textOf(indexes[0]) === this.#fresh.textOf(others[0]);
      for (const each of indexes) this.#partner[each] = isUnique ? others[0] : NO_PARTNER;
    }
    return this.#partner[index];
  }

  /** Whether another old line has exactly this one's text. */
  isRepeated(index: number): boolean {
    if (this.#copies[index] === NOT_ASKED) {
      if (this.#old.hasTwinNext(index, exact)) return true;
      for (const indexes of this.#old.group(this.#old.bucketOf(index), exact).values()) {
        for (const each of indexes) this.#copies[each] = indexes.length;
      }
    }
    return this.#copies[index] > 1;
  }
}

/** A version's lines, sorted so that those which are equal once trimmed share a bucket. */
class Buckets {
  readonly #lines: Lines;
  /** Each bucket's first line. */
  readonly #first: Int32Array;
  /** For each line, the next in its bucket. */
  readonly #next: Int32Array;

  /** @param size How many buckets: a power of two. */
  constructor(lines: Lines, size: number) {
    const { text, starts, count } = lines;
    const first = new Int32Array(size).fill(END);
    const next = new Int32Array(count);
    for (let index = count - 1; index >= 0; index--) {
      const bucket = fingerprint(text, starts[index], starts[index + 1]) & (size - 1);
      next[index] = first[bucket];
      first[bucket] = index;
    }
    this.#lines = lines;
    this.#first = first;
    this.#next = next;
  }

  textOf(index: number): string {
    return this.#lines.at(index + 1);
  }

  bucketOf(index: number): number {
    const { text, starts } = this.#lines;
    return fingerprint(text, starts[index], starts[index + 1]) & (this.#first.length - 1);
  }

  /** Whether the next line in this one's bucket is its twin, which spares grouping thousands of `}`. */
  hasTwinNext(index: number, keyOf: KeyOf): boolean {
    const next = this.#next[index];
    return next !== END && keyOf(this.textOf(next)) === keyOf(this.textOf(index));
  }

  /** A bucket's lines, by a key made from their text. */
  group(bucket: number, keyOf: KeyOf): Map<string, number[]> {
    const groups = new Map<string, number[]>();
    for (let index = this.#first[bucket]; index !== END; index = this.#next[index]) {
      const key = keyOf(this.textOf(index));
      const group = groups.get(key);
      if (group) group.push(index);
      else groups.set(key, [index]);
    }
    return groups;
  }
}

/** Mixes a line's length and three of its characters, once its edges are cut off. */
function fingerprint(text: string, start: number, end: number): number {
  while (start < end && mayBeSpace(text.charCodeAt(start))) start++;
  while (start < end && mayBeSpace(text.charCodeAt(end - 1))) end--;
  if (start === end) return 0;
  const length = end - start;
  const sample = text.charCodeAt(start) ^ text.charCodeAt(start + (length >> 1)) << 7 ^
    text.charCodeAt(end - 1 - (length >> 2)) << 14 ^ length << 21;
  return Math.imul(sample, 0x9e3779b1) >>> 12;
}

/** True for all that `trim` removes. Cutting off more only makes the fingerprint coarser. */
function mayBeSpace(code: number): boolean {
  return code <= 0x20 || code >= 0xa0;
}
