import assert from "node:assert/strict";
import { test } from "node:test";
import { formatRows } from "./format_rows.ts";

const rows = (first, count) =>
  Array.from({ length: count }, (_, index) => ({ anchor: "ab", line: first + index, text: "x" }));
const numbers = (text) => [...text.matchAll(/:(\d+)/g)].map((match) => Number(match[1]));

test("formatRows() numbers the first row of a run, hits and every tenth line", () => {
  const shown = [...rows(7, 16), ...rows(25, 3)];
  shown[5].marks = [[0, 1]];
  assert.deepEqual(numbers(formatRows(shown)), [7, 10, 12, 20, 25]);
  assert.equal(numbers(formatRows(shown, { sparse: false })).length, 19);
});

test("formatRows() gives a declaration one row", () => {
  const [first, second] = rows(3, 2);
  assert.equal(formatRows([{ ...first, through: 9 }, second]), "ab:3-9|x\nab|x");
});

test("formatRows() follows lineNumbers and separator", () => {
  assert.equal(numbers(formatRows(rows(1, 60), { sparse: true, lineNumbers: "all" })).length, 60);
  assert.equal(formatRows(rows(1, 2), { lineNumbers: "none", separator: "│" }), "ab│x\nab│x");
});

test("formatRows() can mark where a run of rows breaks off", () => {
  const rows = [1, 2, 9, 20].map((line) => ({ line, text: "a", ...line === 9 && { through: 12 } }));
  assert.equal(formatRows(rows, { marksGaps: true }), "1|a\n2|a\n …\n9-12|a\n20|a");
});
