import assert from "node:assert/strict";
import { test } from "node:test";
import { DEFAULT_SETTINGS } from "../../hashline/settings.ts";
import { setUp } from "../../hashline/testing/fixture.ts";
import { readArguments } from "../arguments/read_arguments.ts";
import { editTool } from "./edit.ts";
import { formatEdit } from "./edit_text.ts";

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

test("edits go along with the lines that move, and the others keep their anchors", async () => {
  for (const to of ["f", "g"]) {
    const before = "a\r\nb\r\nc\r\nd\r\ne\r\nf";
    const { workspace, anchors, get } = setUp(before);
    const at = await anchors();
    await workspace.edit("f", [
      `<${at[1]}>A\nA2`,
      { op: "move", anchor: at[1], end: at[5], to },
      { old_string: "c", new_string: "C" },
      `<${at[4]}+>x`,
    ]);
    assert.equal(get(to).replace("f\r\n", "").trimEnd(), "A A2 b C d x e".replaceAll(" ", "\r\n"));
    const now = (await anchors(to)).slice(-7);
    assert.deepEqual(now.map((anchor) => at.indexOf(anchor)), [-1, -1, 2, -1, 4, -1, 5]);
    await workspace.undo();
    assert.equal(get(), before);
  }
});

test("edit's text counts the replaced lines that moved out, and quotes no blank line", async () => {
  const { workspace, anchors } = setUp("\na\nb\nc\nd\n");
  const at = await anchors();
  const edits = [`<${at[1]}-${at[2]}>x`, { op: "move", anchor: at[3], end: at[4], to: "g" }];
  const text = formatEdit(await workspace.edit("f", edits), DEFAULT_SETTINGS);
  assert.match(text, /replaced 1-4 "a" \(2 moved out\) by/);
});

test("edit's text keeps inserted lines out of the range of a replacement beside them", async () => {
  for (const saved of ["a\nb\nc\n", "a\r\nb\r\nc"]) {
    const { workspace, anchors } = setUp(saved);
    const at = await anchors();
    const edits = [`<${at[1]}+>x\ny`, `<${at[2]}>B`, `<${at[2]}+>z`, `<${at[3]}>C`, `<${at[3]}+>w`];
    const text = formatEdit(await workspace.edit("f", edits), DEFAULT_SETTINGS);
    const now = await anchors();
    assert.equal(
      text,
      `f: inserted ${now[2]}:2-${now[3]}; replaced 2 "b" by ${now[4]}:4; inserted ${now[5]}:5; ` +
        `replaced 3 "c" by ${now[6]}:6; inserted ${now[7]}:7`,
    );
  }
});
