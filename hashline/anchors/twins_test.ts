import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { countSame } from "../text/count_same.ts";
import { commonLinesAround } from "../text/diff.ts";
import { Lines } from "../text/lines.ts";
import { matchLines } from "./match_lines.ts";
import { Twins } from "./twins.ts";

const SEEDED = { seed: 18, numRuns: 300 };
const space = fc.constantFrom("", "", " ", "\t", "\u00a0", "\u3000", "\ufeff", "\u2028", "\r ");
const word = fc.constantFrom("", "}", "a", "abcdefgh", "aXcdefgh", "東京", "京都", "é a é");
const line = fc.tuple(space, word, space, fc.constantFrom("\n", "\n", "\r\n"))
  .map((parts) => parts.join(""));
/** Look-alike lines, between long stretches that the other version may have too. */
const stretch = fc.nat(4).map((name) =>
  Array.from({ length: 120 }, (_, index) => `${name}: ${index}\n`).join("")
);
const version = fc.tuple(fc.array(fc.oneof(line, line, stretch), { maxLength: 12 }), word)
  .map(([pieces, last]) => new Lines(pieces.join("") + last));

test("Twins answers as comparing every line with every other would", () => {
  const property = fc.property(version, version, fc.boolean(), (before, after, isUpwards) => {
    const [old, fresh] = [before.slice(), after.slice()];
    const [oldKeys, freshKeys] = [old, fresh].map((lines) => lines.map((text) => text.trim()));
    const isOnce = (texts, text) => texts.indexOf(text) === texts.lastIndexOf(text);
    const twins = new Twins(before, after);
    for (const index of isUpwards ? [...old.keys()].reverse() : old.keys()) {
      const isUnique = isOnce(oldKeys, oldKeys[index]) && isOnce(freshKeys, oldKeys[index]);
      assert.equal(twins.partnerOf(index), isUnique ? fresh.indexOf(old[index]) : -1);
      assert.equal(twins.isRepeated(index), !isOnce(old, old[index]));
    }
  });
  fc.assert(property, SEEDED);
});

test("countSame() answers as comparing line by line would", () => {
  let longest = 0;
  const property = fc.property(version, version, fc.nat(), (before, after, pick) => {
    const [old, fresh] = [before.slice(), after.slice()];
    const from = pick % (old.length + 2) - 1;
    for (const to of [fresh.indexOf(old[from]), fresh.lastIndexOf(old[from]), from]) {
      for (const [direction, step] of [["up", -1], ["down", 1]]) {
        let count = 0;
        const textAt = (lines, first) => lines[first + step * count];
        while (textAt(old, from) !== undefined && textAt(old, from) === textAt(fresh, to)) count++;
        assert.equal(countSame(before, from + 1, after, to + 1, direction), count);
        longest = Math.max(longest, count);
      }
    }
  });
  fc.assert(property, SEEDED);
  assert(longest > 100);
});

test("commonLinesAround() pairs only equal lines, ascending in both versions", () => {
  let paired = 0;
  const property = fc.property(version, version, (before, after) => {
    let [oldLine, newLine] = [1, 1];
    for (const [from, to, count] of commonLinesAround(before, after, matchLines(before, after))) {
      assert(from >= oldLine && to >= newLine);
      assert.deepEqual(before.slice(from, count), after.slice(to, count));
      [oldLine, newLine] = [from + count, to + count];
      paired += count;
    }
    assert(oldLine <= before.count + 1 && newLine <= after.count + 1);
  });
  fc.assert(property, { ...SEEDED, numRuns: 60 });
  assert(paired > 1000);
});
