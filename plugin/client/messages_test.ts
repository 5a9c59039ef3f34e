import assert from "node:assert/strict";
import { test } from "node:test";
import { MESSAGES, translator } from "./messages.ts";

test("both languages take the same values and have the same lines", () => {
  const shape = (text) => text.match(/\{\d\}|\n/g)?.sort();
  for (const [key, [en, zh]] of Object.entries(MESSAGES)) {
    assert.deepEqual(shape(zh), shape(en), key);
  }
});

test("translator() counts, and leaves values as they are", () => {
  const t = translator((key) => MESSAGES[key][0]);
  assert.equal(t("matches", 1, t("files", 2)), "1 match in 2 files");
  assert.equal(t("from", "{s} $& {1}"), "from {s} $& {1}");
  assert.throws(() => t("files", undefined), TypeError);
});
