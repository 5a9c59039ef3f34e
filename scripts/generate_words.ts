/**
 * Writes hashline/anchors/words.ts, the lists from which `distinct` anchors are spelled.
 *
 * Stored state names anchors by their place in those lists, so changing them needs a new stored
 * format.
 *
 * @module
 */
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { loadTokenizers } from "../bench/tokens.ts";
import { typosOf } from "../hashline/anchors/typos.ts";
import { installPackages } from "./setup.ts";

const LETTERS = "abcdefghijklmnopqrstuvwxyz";

const { o200k, deepseek } = await loadTokenizers();
const requireFrom = async (folder: string) =>
  createRequire(join(await installPackages(folder), "../package.json"));
const requireTokenizer = await requireFrom("bench/tokenizers");
const requireList = await requireFrom("scripts/word_lists");

function readOwnList(name: string): string[] {
  return readFileSync(new URL(`word_lists/${name}.txt`, import.meta.url), "utf8")
    .replace(/^#.*/gm, "").trim().split(/\s+/);
}

const banned = new Set([
  ...requireList("html-tag-names").htmlTagNames,
  ...requireList("svg-tag-names").svgTagNames,
  ...requireList("mathml-tag-names").mathmlTagNames,
  ...Object.keys(requireList("cuss").cuss),
  ...Object.values(requireList("naughty-words")).flat(),
  ...readOwnList("keywords"),
].map((word: string) => word.toLowerCase()));

const UNWELCOME = new RegExp(readOwnList("unwelcome").join("|"), "i");

/** Whether a word is one token of a row, with or without a number, in both tokenizers. */
function isOneToken(word: string): boolean {
  return [o200k, deepseek].every((count) =>
    ["|a", ":12|a"].every((rest) => count(`;\n${word}${rest}`) === count(`;\na${rest}`))
  );
}

/** A fixed shuffle, so that neighbouring rows look unalike. */
function shuffle(words: string[]): string[] {
  const keys = new Map(
    words.map((word) => [word, createHash("sha256").update(word).digest("hex")]),
  );
  return words.toSorted((a, b) => keys.get(a)! < keys.get(b)! ? -1 : 1);
}

/**
 * Picks many words of which no two are within one typo, whatever their case. It always takes the
 * word that rules out the fewest others.
 */
function pickApart(candidates: string[]): string[] {
  // Of `sum`, `Sum` and `SUM`, the last entry stays, which is the one in lower case.
  const spellings = new Map(candidates.toSorted().map((word) => [word.toLowerCase(), word]));
  const rivals = new Map(
    shuffle([...spellings.keys()]).map((word) => [
      word,
      new Set([...typosOf(word, LETTERS)].filter((typo) => spellings.has(typo))),
    ]),
  );
  const picked: string[] = [];
  while (rivals.size > 0) {
    const [word, ruledOut] = [...rivals].reduce((a, b) => b[1].size < a[1].size ? b : a);
    picked.push(spellings.get(word)!);
    for (const gone of [...ruledOut]) {
      for (const other of rivals.get(gone)!) if (other !== gone) rivals.get(other)!.delete(gone);
      rivals.delete(gone);
    }
  }
  return shuffle(picked);
}

const vocabulary: (string | number[])[] =
  requireTokenizer("gpt-tokenizer/bpeRanks/o200k_base").default;
const tokens = vocabulary.filter((token) => typeof token === "string")
  .filter((token) => /^[A-Za-z]{3,6}$/.test(token) && !banned.has(token.toLowerCase()))
  .filter((token) => !UNWELCOME.test(token) && isOneToken(token));

const allWords = pickApart(tokens);
const taken = new Set(allWords.map((word) => word.toLowerCase()));
// Half of a long anchor must name nothing, so no head or tail is a word.
const spare = tokens.filter((token) => !taken.has(token.toLowerCase()));
const short = pickHalves(/^[a-z]{3}$/, /^[A-Z][a-z]{3}$/);
const long = pickHalves(/^[a-z]{4}$/, /^[A-Z][a-z]{4}$/);

// A word of six letters can be a short head and tail with one letter dropped.
const shortPairs = new Set(
  short.heads.flatMap((head) => short.tails.map((tail) => head + tail.toLowerCase())),
);
const words = allWords
  .filter((word) => typosOf(word.toLowerCase(), LETTERS).isDisjointFrom(shortPairs))
  .sort((a, b) => a.length - b.length);

/** Heads and tails of which every pair is two tokens, and spells no banned word. */
function pickHalves(head: RegExp, tail: RegExp): { heads: string[]; tails: string[] } {
  const [heads, tails] = [head, tail].map((form) => pickApart(spare.filter((it) => form.test(it))));
  // A tokenizer may join letters across the seam, and then split the rest differently.
  const fits = (anchor: string) =>
    !banned.has(anchor.toLowerCase()) && o200k(anchor) <= 2 && deepseek(anchor) <= 2;
  const dropped = coverPairs(
    heads.flatMap((head) => tails.filter((tail) => !fits(head + tail)).map((tail) => [head, tail])),
  );
  const isKept = (half: string) => !dropped.has(half);
  return { heads: heads.filter(isKept), tails: tails.filter(isKept) };
}

/** Few halves that between them take part in all of the pairs. */
function coverPairs(pairs: string[][]): Set<string> {
  const cover = new Set<string>();
  while (pairs.length > 0) {
    const groups = [...Map.groupBy(pairs.flat(), (half) => half)];
    const [worst] = groups.reduce((a, b) => b[1].length > a[1].length ? b : a);
    cover.add(worst);
    pairs = pairs.filter((pair) => !pair.includes(worst));
  }
  return cover;
}

function declare(name: string, list: string[], description: string): string {
  const lines = list.join(" ").match(/\S.{0,98}(?= |$)/g)!;
  return `\n/** ${list.length} ${description}. */\n` +
    `export const ${name}: string = \`\n${lines.join("\n")}\n\`;\n`;
}

writeFileSync(
  new URL("../hashline/anchors/words.ts", import.meta.url),
  "// Generated by scripts/generate_words.ts. The order is part of the stored format.\n" +
    declare("WORDS", words, "anchors of one token, shortest first") +
    declare("SHORT_HEADS", short.heads, "first halves of anchors of seven letters") +
    declare("SHORT_TAILS", short.tails, "second halves of those") +
    declare("LONG_HEADS", long.heads, "first halves of anchors of nine letters") +
    declare("LONG_TAILS", long.tails, "second halves of those"),
);
