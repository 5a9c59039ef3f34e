import assert from "node:assert/strict";
import { test } from "node:test";
import { digest } from "../text/content.ts";
import { epochPrefix } from "./anchor_source.ts";
import { addRange } from "./ranges.ts";
import { ShortScheme } from "./short_scheme.ts";

const scheme = new ShortScheme();
const spell = (id) => scheme.spell(id);
const read = (anchor) => scheme.read(anchor);

test("spell() gives distinct Base62 anchors that read() reads back", () => {
  const ids = [...Array(30_000).keys(), 12_400_469, 12_400_470, 12_400_471, 900_000_000];
  const anchors = ids.map(spell);
  assert.equal(new Set(anchors).size, ids.length);
  assert.deepEqual(anchors.map(read), ids);
  assert(anchors.every((anchor) => /^(?!\d+$)[0-9A-Za-z]+$/.test(anchor)));
  assert.equal(anchors.findIndex((anchor) => anchor.length > 2), 3744);
});

test("spell() keeps the spellings that stored state relies on", () => {
  assert.equal(
    digest([...Array(10_000).keys()].map(spell).join()),
    "b3e6faefa07eaeb762b479c7e9819a1e",
  );
});

test("spell() makes neighbours unalike", () => {
  for (let id = 1; id < 1400; id++) {
    const [a, b] = [spell(id - 1), spell(id)];
    assert(a[0] !== b[0] && a[1] !== b[1], `${a} ${b}`);
  }
});

test("nextId() uses up the short anchors first, wherever the cursor stands", () => {
  const used = [];
  const ids = Array.from({ length: 3744 }, (_, index) => {
    const id = scheme.nextId(used, 1000 + 7 * index);
    addRange(used, id);
    return id;
  });
  assert.deepEqual(ids.toSorted((a, b) => a - b), [...Array(3744).keys()]);
});

test("epochPrefix() makes anchors that no other epoch can read", () => {
  const prefixes = [0, 1, 12, 899, 900, 1e10 + 5].map(epochPrefix);
  for (const prefix of prefixes) {
    assert.equal(read(prefix + spell(0)), undefined);
    assert.deepEqual(prefixes.filter((other) => other.startsWith(prefix)), [prefix]);
  }
});
