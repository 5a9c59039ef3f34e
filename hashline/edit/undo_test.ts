import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { anchorOf, refused, setUp } from "../testing/fixture.ts";

test("undo() restores a whole batch, by any of its files, and returns usable anchors", async () => {
  const { workspace, anchors, get } = setUp({ f: "a\n", g: "b\n", h: "c\n" });
  const [f, g, h] = [await anchors("f"), await anchors("g"), await anchors("h")];
  await workspace.edit("f", [`<${f[1]}>A`, { file_path: "g", anchor: g[1], lines: "B" }]);
  await workspace.edit("h", [`<${h[1]}>C`]);
  const result = await workspace.undo("g");
  assert.equal(get("f") + get("g") + get("h"), "a\nb\nC\n");
  await workspace.edit("f", [`<${anchorOf(result, "a")}>x`]);
});

test("undo() goes back a hundred steps", async () => {
  const { workspace, get } = setUp({});
  for (let step = 0; step <= 101; step++) await workspace.write("f", `${step}`);
  for (let step = 0; step < 100; step++) await workspace.undo();
  assert.equal(get(), "1");
  await refused(workspace.undo(), "E_NO_UNDO");
});

test("undo() never overwrites someone else's change, nor undoes it", async () => {
  const { workspace, open, anchors, put, get } = setUp("a\nb\n");
  await workspace.edit("f", [`<${(await anchors())[1]}>A`]);
  await refused(open({ agent: { id: "other" } }).undo(), "E_NO_UNDO");
  put("A\nuser\n");
  anchorOf(await refused(workspace.undo(), "E_UNDO_STALE"), "A");
  assert.equal(get(), "A\nuser\n");
});

test("undo() empties a file that write() created, and says so", async () => {
  const { workspace, get } = setUp({});
  await workspace.write("f", "a\n");
  assert.match((await workspace.undo()).notices[0], /now empty/);
  assert.equal(get(), "");
});

test("undo() passes over a created file that has since been removed", async () => {
  const { workspace, root, get } = setUp({});
  await workspace.write("f", "a\n");
  await workspace.write("scratch", "b\n");
  rmSync(join(root, "scratch"));
  assert.deepEqual((await workspace.undo()).files, []);
  await workspace.undo();
  assert.equal(get(), "");
});
