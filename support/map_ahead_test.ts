import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { mapAhead } from "./map_ahead.ts";

const NUMBERS = Array.from({ length: 30 }, (_, index) => index);

test("mapAhead() keeps the order, whichever work ends first", async () => {
  const results = [];
  for await (const each of mapAhead(NUMBERS, (at) => sleep(3 - at % 4, at))) {
    results.push(each);
  }
  assert.deepEqual(results, NUMBERS);
});

test("mapAhead() throws the first failure in order, having started only a few more", async () => {
  const [started, results] = [[], []];
  async function work(at) {
    started.push(at);
    if (at < 3) await sleep(5);
    if (at >= 2) throw new Error(`item ${at}`);
    return at;
  }
  await assert.rejects(async () => {
    for await (const each of mapAhead(NUMBERS, work)) results.push(each);
  }, /item 2$/);
  assert.deepEqual(results, [0, 1]);
  assert.deepEqual(started, NUMBERS.slice(0, 10));
});
