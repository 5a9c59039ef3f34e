import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { test } from "node:test";
import fc from "fast-check";
import { fitResult } from "./fit_result.ts";

test("fitResult() keeps within the limit, keeps the notes, and says when it cuts", () => {
  const unit = fc.constantFrom("a", "字", "😀", "\n");
  const texts = fc.string({ unit, minLength: 1, maxLength: 400, size: "max" });
  const limits = fc.record({
    bytes: fc.integer({ min: 300, max: 900 }),
    lines: fc.integer({ min: 8, max: 100 }),
  });
  const outcomes = new Set();
  fc.assert(
    fc.property(texts, limits, (text, limit) => {
      const fits = (it) =>
        Buffer.byteLength(it) <= limit.bytes && it.split("\n").length <= limit.lines;
      const result = fitResult(text, limit, "note", "warning");
      assert.ok(fits(result) && result.isWellFormed());
      outcomes.add(fits(`${text}\nnote`));
      if (fits(`${text}\nnote`)) return assert.equal(result, `${text}\nnote`);
      const [, head] = /^([^]*?)\n?\(The rest is cut.*\nnote\nwarning$/.exec(result);
      assert.ok(text.startsWith(head));
    }),
    { seed: 16, numRuns: 500 },
  );
  assert.equal(outcomes.size, 2);
});
