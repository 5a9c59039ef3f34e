/**
 * Random outside changes, with their own record of which line is which. It shares no code with the
 * matcher that it judges.
 *
 * @module
 */

/** A line and its true identity. A changed or copied line is a new one. */
export interface TrueLine {
  id: number;
  text: string;
}

/** The kinds of change. */
export const KINDS = ["delete", "copy", "move", "reindent", "change", "look-alike"] as const;

/** A file before and after a change, and the lines that an agent then tries to replace. */
export interface Trial {
  kind: (typeof KINDS)[number];
  before: TrueLine[];
  after: TrueLine[];
  /** Index of the first line to replace, in `before`. */
  first: number;
  count: number;
  /** Their index in `after`, or -1 if they are no longer all there, side by side. */
  expected: number;
  /** Whether the same text could have come from a change that leaves those lines elsewhere. */
  ambiguous: boolean;
}

/** Gives whole numbers below a bound. */
export type Random = (bound: number) => number;

/** A seeded generator (SplitMix32). */
export function seeded(seed: number): Random {
  return (bound) => {
    seed = (seed + 0x9e3779b9) | 0;
    let mixed = Math.imul(seed ^ (seed >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((mixed ^ (mixed >>> 15)) >>> 0) % bound;
  };
}

/** A file's text. */
export function textOf(lines: readonly TrueLine[]): string {
  return lines.map(({ text }) => `${text}\n`).join("");
}

/** Makes one change. `places` are the indexes in `before` at which it begins, ends or lands. */
function change(before: TrueLine[], random: Random) {
  const kind = KINDS[random(KINDS.length)];
  const size = Math.min(1 + random(random(2) ? 3 : 20), before.length - 1);
  const start = random(before.length - size + 1);
  const block = before.slice(start, start + size);
  const fresh = (text: string) => ({ id: -1, text });
  const altered = (text: string) => fresh(`${text} /* ${random(1e9)} */`);
  const after = [...before];
  const places = [start, start + size];
  const insert = (lines: TrueLine[], at: number) => {
    after.splice(at, 0, ...lines);
    places.push(kind === "move" && at > start ? at + size : at);
  };
  const somewhere = () => random(2) ? random(after.length + 1) : places[random(2)];

  if (kind === "delete") after.splice(start, size);
  else if (kind === "copy") insert(block.map(({ text }) => fresh(text)), somewhere());
  else if (kind === "move") insert(after.splice(start, size), random(after.length + 1));
  else if (kind === "change") after.splice(start, size, ...block.map(({ text }) => altered(text)));
  else if (kind === "reindent") {
    const indent = ["  ", "    ", "\t"][random(3)];
    after.splice(start, size, ...block.map((line) => line.text ? fresh(indent + line.text) : line));
  } else {
    const differs = random(size);
    insert(block.map(({ text }, at) => at === differs ? altered(text) : fresh(text)), somewhere());
  }
  return { kind, after, places };
}

/** Makes changes that alter the text. Half of the edits are within three lines of the first. */
export function makeTrial(texts: readonly string[], random: Random, changes = 1): Trial {
  const before = texts.map((text, id) => ({ id, text }));
  let { kind, after, places } = change(before, random);
  for (let more = 1; more < changes; more++) ({ after } = change(after, random));
  if (textOf(after) === textOf(before)) return makeTrial(texts, random, changes);

  const count = Math.min(random(4) ? 1 : 2 + random(4), before.length);
  const aim = random(2) ? places[random(places.length)] + random(7) - 3 : random(before.length);
  const first = Math.max(0, Math.min(aim, before.length - count));
  const found = after.findIndex(({ id }) => id === first);
  const isIntact = found >= 0 &&
    before.slice(first, first + count).every(({ id }, at) => after[found + at]?.id === id);
  const [from, to] = slidingLines(before, after);
  const ambiguous = first < to && first + count > from;
  return { kind, before, after, first, count, expected: isIntact ? found : -1, ambiguous };
}

/**
 * The old lines over which a plain insertion or deletion can slide without altering the result,
 * as when a block is copied to just below itself. Nothing in the text says which twin is the first.
 */
function slidingLines(before: TrueLine[], after: TrueLine[]): [from: number, to: number] {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head].text === after[head].text) head++;
  while (tail < shorter && before.at(-1 - tail)!.text === after.at(-1 - tail)!.text) tail++;
  return head + tail > shorter ? [shorter - tail, head + before.length - shorter] : [0, 0];
}
