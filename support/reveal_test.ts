import assert from "node:assert/strict";
import { test } from "node:test";
import { reveal, splitAtUnseen } from "./reveal.ts";

test("reveal() shows what hides or reorders, and leaves writing alone", () => {
  assert.equal(reveal("\x1b\x85\u200b\u200f\u2067\u{e0041}"), "<1b><85><200b><200f><2067><e0041>");
  const scotland = "🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}";
  for (const text of ["a\tb", "中文", "שלום", "می\u200cروم", "👩\u200d💻", scotland]) {
    assert.equal(reveal(text), text);
  }
});

test("splitAtUnseen() can keep line breaks, but not a lone carriage return", () => {
  const parts = splitAtUnseen("a\r\nb\nc\rd", { keepsLineBreaks: true });
  assert.deepEqual(parts, ["a\r\nb\nc", "\r", "d"]);
});
