import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { commonLines } from "../../text/diff.ts";
import { Lines } from "../../text/lines.ts";
import { DiffPrinter } from "./diff_printer.ts";

function print(...texts) {
  const [before, after] = texts.map((text) => new Lines(text));
  return new DiffPrinter().print(before, after, commonLines(before.slice(), after.slice()));
}

test("print() removes and adds exactly the lines whose ending changed", () => {
  const ending = fc.constantFrom("\n", "\r\n");
  const last = fc.constantFrom("\n", "\r\n", "");
  const pairs = fc.tuple(fc.array(fc.tuple(ending, ending)), fc.tuple(last, last));
  fc.assert(
    fc.property(pairs, ([inner, final]) => {
      const all = [...inner, final];
      const text = (side) => all.map((pair, line) => line + pair[side]).join("");
      const changed = [...all.keys()].filter((line) => all[line][0] !== all[line][1]);
      const { diff, changedEndings = 0 } = print(text(0), text(1));
      const lines = diff.flatMap(({ lines }) => lines);
      assert.equal(changedEndings, changed.length);
      for (const sign of "-+") {
        assert.deepEqual(
          lines.filter((line) => line[0] === sign),
          changed.map((line) => sign + line),
        );
      }
    }),
    { seed: 7 },
  );
});

test("print() names the endings that differ", () => {
  assert.deepEqual(print("a\r\n", "a\n").diff[0].details, {
    0: { ending: "CRLF" },
    1: { ending: "LF" },
  });
  assert.deepEqual(print("a", "a\n").diff[0].details, { 0: { ending: "none" } });
  assert.equal(print("a\r\n", "b\r\n").diff[0].details, undefined);
});

test("print() shows a long line's change at any column, also among added lines", () => {
  fc.assert(
    fc.property(fc.nat(1200), fc.constantFrom("", "new line\n"), (column, added) => {
      const line = (word) => `${"😀".repeat(column)}${word}${"y".repeat(600)}\n`;
      const [{ lines, details }] = print(line("old"), added + line("NEW")).diff;
      assert.match(lines[0], /^-.*old.*…$/);
      assert.match(lines.at(-1), /^\+.*NEW.*…$/);
      assert.ok(lines.every((text) => text.isWellFormed() && text.length <= 503));
      assert.deepEqual(details[0], { clipped: line("old").length - 1 });
    }),
    { seed: 7 },
  );
});

test("print() says that a long line also changes past its cut", () => {
  const line = (word) => "a".repeat(1500) + word + "b".repeat(1500) + word;
  const [{ details }] = print(line("ONE"), line("THREE")).diff;
  assert.deepEqual([details[0].changesOn, details[1].changesOn], [true, true]);
});
