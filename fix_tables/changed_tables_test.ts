import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { findChangedTables } from "./mod.ts";

const table = (name: string) => `|${name}|\n|-|\n|1|\n|2|\n`;
const [A, B] = ["a", "b"].map(table);

test("findChangedTables() finds a table that gained, lost or changed a row", () => {
  for (const b of [`${B}|3|\n`, B.replace("|2|\n", ""), B.replace("|1|\n", ""), table("c")]) {
    assert.deepEqual(findChangedTables(`${A}\n${B}\n${A}`, `${A}\n${b}\n${A}`), [6]);
  }
  assert.deepEqual(findChangedTables("", `${A}\n${A}`), [1, 6]);
});

test("findChangedTables() passes over tables that were moved, uncovered or left", () => {
  const before = `x\n\n${A}\n${B}# y`;
  for (
    const after of [
      `z\n\n${A}\n${B}# z`,
      `x\n\n${B}\n${A}# y`,
      `x\n\n${B}# y`,
      `\ufeff${before.replaceAll("\n", "\r\n")}`,
    ]
  ) assert.deepEqual(findChangedTables(before, after), []);
  assert.deepEqual(findChangedTables(`~~~\n${before}`, before), []);
});

test("findChangedTables() tells a copy from its original by the written lines", () => {
  assert.deepEqual(findChangedTables(A, `${A}\n${A}`, [{ newLine: 1, newCount: 5 }]), [1]);
  assert.deepEqual(findChangedTables(A, `${A}\n${A}`, [{ newLine: 5, newCount: 5 }]), [6]);
});

test("findChangedTables() finds exactly the edited tables among prose edits", () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.boolean(), fc.boolean())), (edits) => {
      const before = edits.map((_, index) => `p\n\n${table(`t${index}`)}\n`).join("");
      const after = edits.map(([prose, cell], index) =>
        `${prose ? "q" : "p"}\n\n${table(`t${index}`).replace("|2|", cell ? "|9|" : "|2|")}\n`
      ).join("");
      const expected = edits.flatMap(([, cell], index) => cell ? [7 * index + 3] : []);
      assert.deepEqual(findChangedTables(before, after), expected);
    }),
    { seed: 12 },
  );
});
