import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { Lines } from "./lines.ts";
import { spliceLines } from "./splice_lines.ts";

test("spliceLines() agrees with string slicing, and keeps only lines that are unchanged", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "b", "\n"), maxLength: 12 });
  const cuts = fc.array(fc.tuple(fc.nat(3), fc.nat(3), text), { maxLength: 4 });
  fc.assert(
    fc.property(text, cuts, (source, cuts) => {
      let [offset, expected] = [0, ""];
      const splices = cuts.map(([gap, length, text]) => {
        const start = Math.min(offset + gap, source.length);
        expected += source.slice(offset, start) + text;
        offset = Math.min(start + length, source.length);
        return { start, end: offset, text };
      });
      const before = new Lines(source);
      const { lines, kept } = spliceLines(before, splices);
      assert.equal(lines.text, expected + source.slice(offset));
      assert.deepEqual(lines.starts, new Lines(lines.text).starts);
      for (const [from, to, count] of kept) {
        assert.deepEqual(lines.slice(to, count), before.slice(from, count));
      }
    }),
    { seed: 1, numRuns: 5000 },
  );
});
