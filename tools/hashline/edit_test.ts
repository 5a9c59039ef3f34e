import assert from "node:assert/strict";
import { test } from "node:test";
import { setUp } from "../../hashline/testing/fixture.ts";
import { readArguments } from "../arguments/read_arguments.ts";
import { editTool } from "./edit.ts";

const call = (workspace, sent) => editTool.run(readArguments(editTool, sent), { workspace });

test("edit refuses an op or end beside its items, unless that changes nothing", async () => {
  const { workspace, anchors, get } = setUp("a\nb\n");
  const [, anchor, end] = await anchors();
  const sent = { file_path: "f", edits: [{ anchor, lines: "x" }] };
  for (const stray of [{ op: "insert_after" }, { op: "delete" }, { end }]) {
    await assert.rejects(call(workspace, { ...sent, ...stray }), /stands beside edits/);
  }
  assert.equal(get(), "a\nb\n");
  await call(workspace, { ...sent, op: "replace", end: "", lines: "" });
  assert.equal(get(), "x\nb\n");
});
