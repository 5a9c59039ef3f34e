import assert from "node:assert/strict";
import { test } from "node:test";
import { introduced } from "./introduced.ts";

/** Lines are separated by " / ", and each "!" is the same error. */
function newLines(before, after) {
  const [old, fresh] = [before, after].map((sketch) => {
    const lines = sketch.split(" / ");
    const errors = lines.flatMap((text, index) =>
      [...text.matchAll(/!/g)].map(() => ({ line: index + 1, message: "Wrong" }))
    );
    return { text: lines.join("\n"), errors };
  });
  return introduced(old, fresh).map(({ line }) => line);
}

test("introduced passes over errors that shifted, moved or sit on a rewritten line", () => {
  assert.deepEqual(newLines("a / b!", "new / a / b!"), []);
  assert.deepEqual(newLines("b! / c / d / e", "c / d / e /   b!"), []);
  assert.deepEqual(newLines("a / b! / c", "a / rewritten! / c"), []);
});

test("introduced tells a new error from its older twin", () => {
  assert.deepEqual(newLines("a / b / x!", "y! / a / b / x!"), [1]);
  assert.deepEqual(newLines("x! / b / c", "x / b / c!"), [3]);
  assert.deepEqual(newLines("a / x!", "a / x!!"), [2]);
});
