import assert from "node:assert/strict";
import { test } from "node:test";
import { noteMessage } from "./notes.ts";

test("noteMessage() uses the source that the session's format accepts", () => {
  const source = (version) =>
    noteMessage({ agent: { session: { header: { version } } } }, "x").source;
  assert.deepEqual(source(3), { kind: "plugin", plugin: "dsh-handtools" });
  assert.deepEqual(source(4), { kind: "plugin:dsh-handtools" });
});
