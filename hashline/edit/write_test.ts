import assert from "node:assert/strict";
import { test } from "node:test";
import { anchorOf, numbered, refused, setUp } from "../testing/fixture.ts";

test("write() creates folders, and returns a few anchors that can be used at once", async () => {
  const { workspace, get } = setUp({});
  const { rows } = (await workspace.write("a/b", numbered(500))).files[0];
  assert(rows.length <= 12);
  await workspace.edit("a/b", [
    `<${rows[0].anchor}-${rows[1].anchor}>top`,
    { old_string: "line 333\n", new_string: "" },
  ]);
  assert.equal(
    get("a/b"),
    numbered(500).replace(numbered(rows[1].line), "top\n").replace("line 333\n", ""),
  );
});

test("write() overwrites only a version that was read", async () => {
  const { workspace, anchors, put, get } = setUp("a\nb\n");
  await refused(workspace.write("f", "x"), "E_NOT_READ");
  const at = await anchors();
  put("a\nb\nuser\n");
  await workspace.grep("a");
  await workspace.edit("f", [`<${at[1]}>A`]);
  await refused(workspace.write("f", "x"), "E_STALE");
  await workspace.edit("f", [`<${(await anchors())[1]}>a`]);
  await workspace.write("f", "x");
  assert.equal(get(), "x");
});

test("write() keeps the anchors of lines that stay, and says what it dropped unseen", async () => {
  const { workspace, anchors, get } = setUp("\uFEFFa\r\nb\r\n");
  const at = await anchors();
  const result = await workspace.write("f", "top\na\nb\n");
  assert.equal(anchorOf(result, "b"), at[2]);
  assert.match(result.notices[0], /byte-order mark and CRLF/);
  await workspace.undo();
  assert.equal(get(), "\uFEFFa\r\nb\r\n");
});

test("write() refuses pasted rows, of any file", async () => {
  const { workspace, anchors } = setUp("a\nb\n");
  const at = await anchors();
  await refused(workspace.write("f", `${at[1]}|a\n${at[2]}|b\n`), "E_PASTED_ROWS");
  await refused(workspace.write("copy", `ANCHOR:FILELINE\n${at[1]}:1|a\n`), "E_PASTED_ROWS");
  await workspace.write("table", `${at[2]}|a\n${at[1]}|b\n`);
});

test("write() is not allowed by an outline, and counts the unseen lines that it drops", async () => {
  const { workspace } = setUp(numbered(9), { outliner: () => Promise.resolve([]) });
  await workspace.read("f", { outline: true });
  await refused(workspace.write("f", "x"), "E_NOT_READ");
  await workspace.read("f", { limit: 2 });
  assert.match((await workspace.write("f", "line 9\n")).notices[0], /dropped 6 lines/);
});
