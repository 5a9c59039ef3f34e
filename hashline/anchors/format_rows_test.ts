import assert from "node:assert/strict";
import { test } from "node:test";
import { formatRows } from "./format_rows.ts";

const rows = (first, count) =>
  Array.from({ length: count }, (_, index) => ({ anchor: "ab", line: first + index, text: "x" }));
const numbers = (text) => [...text.matchAll(/:(\d+)/g)].map((match) => Number(match[1]));

test("formatRows() numbers a long block of a read sparsely, and a short one in full", () => {
  assert.deepEqual(numbers(formatRows(rows(7, 51), { sparse: true })), [7, 10, 20, 30, 40, 50]);
  assert.equal(numbers(formatRows(rows(7, 50), { sparse: true })).length, 50);
  assert.equal(numbers(formatRows(rows(7, 51))).length, 51);
});

test("formatRows() follows lineNumbers and separator", () => {
  assert.equal(numbers(formatRows(rows(1, 60), { sparse: true, lineNumbers: "all" })).length, 60);
  assert.equal(formatRows(rows(1, 2), { lineNumbers: "none", separator: "│" }), "ab│x\nab│x");
});
