import assert from "node:assert/strict";
import { test } from "node:test";
import { seeded } from "../testing/outside_changes.ts";
import { mistype, playSlips } from "../testing/slips.ts";
import { digest } from "../text/content.ts";
import { DistinctScheme } from "./distinct_scheme.ts";
import { HTML_TAG } from "./marker.ts";
import * as LISTS from "./words.ts";

const scheme = new DistinctScheme();
const spellAll = (count) => Array.from({ length: count }, (_, id) => scheme.spell(id));

/** Two words are within one typo just if they share one of these keys. */
function typoKeys(word) {
  const keys = new Set([word]);
  for (let at = 0; at <= word.length; at++) {
    keys.add(`${word.slice(0, at)}*${word.slice(at)}`);
    if (at < word.length) keys.add(`${word.slice(0, at)}*${word.slice(at + 1)}`);
    if (at + 1 < word.length) {
      keys.add(`${word.slice(0, at)}(${[word[at], word[at + 1]].sort()})${word.slice(at + 2)}`);
    }
  }
  return keys;
}

function findLookAlikes(words) {
  const owners = new Map();
  for (const word of words) {
    for (const key of typoKeys(word.toLowerCase())) {
      if (owners.has(key)) return [owners.get(key), word];
      owners.set(key, word);
    }
  }
}

test("no two words, parts, or anchors of up to seven letters are within one typo", () => {
  for (const pair of [["fox", "FOX"], ["fox", "fix"], ["fox", "foxy"], ["fox", "fxo"]]) {
    assert.deepEqual(findLookAlikes(pair), pair);
  }
  for (const list of Object.values(LISTS)) {
    assert.equal(findLookAlikes(list.trim().split(/\s/)), undefined);
  }
  const anchors = spellAll(53_000);
  assert.equal(anchors.at(-1).length, 9);
  assert.equal(findLookAlikes(anchors), undefined);
});

test("read() reverses spell() in every tier, and takes a typo or a half for nothing", () => {
  const random = seeded(1);
  const lengths = new Set();
  for (let round = 0; round < 5000; round++) {
    const id = random(2 ** (8 + random(24)));
    const anchor = scheme.spell(id);
    lengths.add(anchor.length);
    assert.match(anchor, /^[A-Za-z]+$/);
    assert.equal(scheme.read(anchor), id);
    const typo = mistype(anchor, random);
    assert.equal(scheme.read(typo), undefined, `${anchor} ${typo}`);
    assert(scheme.near(typo).includes(id), `${anchor} ${typo}`);
    if (anchor.length !== 7 && anchor.length !== 9) continue;
    for (const half of anchor.split(/(?=[A-Z])/)) assert.equal(scheme.read(half), undefined);
  }
  assert.deepEqual([...lengths].sort((a, b) => a - b), [3, 4, 5, 6, 7, 9, 13, 17]);
});

test("spell() keeps the spellings that stored state relies on", () => {
  const ids = Array.from({ length: 20_000 }, (_, index) => index < 5000 ? index : index ** 2);
  assert.equal(
    digest(ids.map((id) => scheme.spell(id)).join()),
    "2fd94442ad72403316343f0ced826b92",
  );
});

test("anchors never get shorter, and none is a tag, a keyword or one of the examples", () => {
  const anchors = spellAll(10_000);
  assert(anchors.every((anchor, id) => anchor.length >= (anchors[id - 1]?.length ?? 3)));
  const avoided = /^(span|table|title|script|const|return|class|import|def|null|zoom|liga|dorf)$/i;
  assert.deepEqual(anchors.filter((anchor) => HTML_TAG.test(anchor) || avoided.test(anchor)), []);
});

test("no typo or wrong path is applied, and each refusal points to what was meant", async () => {
  const trials = { files: 5, lines: 1000, trials: 500 };
  assert.deepEqual(await playSlips({ ...trials, scheme: "distinct" }, seeded(2)), {
    typos: { applied: 0, pointed: 500 },
    wrongPaths: { applied: 0, pointed: 500 },
  });
  const short = await playSlips({ ...trials, trials: 50, scheme: "short" }, seeded(2));
  assert(short.typos.applied > 0 && short.wrongPaths.applied > 0, "The trials cannot fail");
});
