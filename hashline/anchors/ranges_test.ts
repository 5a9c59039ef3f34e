import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { addRange, includes, removeRange } from "./ranges.ts";

test("addRange() and removeRange() behave as a set", () => {
  const steps = fc.array(fc.tuple(fc.boolean(), fc.nat(30), fc.nat(6)), { maxLength: 30 });
  fc.assert(
    fc.property(steps, (steps) => {
      const ranges = [];
      const model = new Set();
      for (const [add, start, count] of steps) {
        (add ? addRange : removeRange)(ranges, start, start + count);
        for (let at = start; at < start + count; at++) model[add ? "add" : "delete"](at);
      }
      for (let at = 0; at < 40; at++) assert.equal(includes(ranges, at), model.has(at));
      assert(ranges.every(([start], index) => index === 0 || start > ranges[index - 1][1]));
    }),
    { seed: 1, numRuns: 300 },
  );
});
