import assert from "node:assert/strict";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { anchorOf, numbered, refused, setUp } from "../../testing/fixture.ts";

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

test("undo() removes a created file and its folders, but none that holds something else", async () => {
  const { workspace, root, put } = setUp({});
  await workspace.write("a/b/f", "a\n");
  await workspace.write("c/d/f", "a\n");
  put("user\n", "c/mine");
  assert((await workspace.undo()).files[0].deleted);
  await workspace.undo();
  assert.deepEqual(readdirSync(root, { recursive: true }).sort(), ["c", join("c", "mine")]);
});

test("undo() passes over a created file that has since been removed, and spares a changed one", async () => {
  const { workspace, root, put, get } = setUp({});
  await workspace.write("f", "a\n");
  await workspace.write("scratch", "b\n");
  rmSync(join(root, "scratch"));
  assert.deepEqual((await workspace.undo()).files, []);
  put("a\nuser\n");
  await refused(workspace.undo(), "E_UNDO_STALE");
  assert.equal(get(), "a\nuser\n");
});

test("undo() names the calls that it took back, and reports each file once", async () => {
  const { workspace, open, anchors, get } = setUp(numbered(5));
  const at = await anchors();
  await workspace.edit("f", [`<${at[1]}-${at[3]}>x`]);
  await open({ label: "rename" }).edit("f", [`<${at[5]}+>y`]);
  const { undone, files, notices } = await workspace.undo(undefined, { steps: 3 });
  assert.deepEqual(undone, [
    { call: "rename", files: 1, added: 1, removed: 0 },
    { call: "edit", files: 1, added: 1, removed: 3 },
  ]);
  assert.deepEqual(files.map(({ added, removed }) => [added, removed]), [[3, 2]]);
  assert.match(notices[0], /all there is/);
  assert.deepEqual(
    (await workspace.undo("f", { steps: 2, redo: true })).redone,
    undone.toReversed(),
  );
  assert.equal(get(), "x\nline 4\nline 5\ny\n");
  for (const steps of [0, -1, 1.5]) await refused(workspace.undo("f", { steps }), "E_BAD_REQUEST");
});

test("undo() of several steps writes none if one is stale", async () => {
  const { workspace, put, get } = setUp({});
  await workspace.write("f", "a\n");
  await workspace.write("g", "b\n");
  put("user\n");
  await refused(workspace.undo(undefined, { steps: 2 }), "E_UNDO_STALE");
  assert.equal(get("g"), "b\n");
});

test("redo is refused after someone else's change, and forgotten after the agent's own", async () => {
  const { workspace, put, get } = setUp({});
  await workspace.write("f", "a\n");
  await workspace.undo();
  put("user\n");
  await refused(workspace.undo(undefined, { redo: true }), "E_UNDO_STALE");
  assert.equal(get(), "user\n");
  await workspace.write("g", "b\n");
  await refused(workspace.undo(undefined, { redo: true }), "E_NO_UNDO");
});

test("moved lines keep their anchors through undo and redo, though their old file moves too", async () => {
  const { workspace, anchors, get } = setUp(numbered(4));
  const at = await anchors();
  await workspace.edit("f", [
    { op: "move", anchor: at[2], end: at[3], to: "new/lines" },
    { op: "move_file", to: "g" },
  ]);
  const anchorsIn = async (path) => (await anchors(path)).slice(1);
  await refused(workspace.edit("g", [`<${at[2]}>x`]), "E_BAD_ANCHOR");
  await workspace.undo();
  assert.deepEqual(await anchorsIn("f"), at.slice(1));
  await workspace.undo(undefined, { redo: true });
  await workspace.edit(undefined, [`<${at[2]}-${at[3]}>x`, `<${at[4]}>y`]);
  assert.equal(get("new/lines") + get("g"), "x\nline 1\ny\n");
});

test("undo() of several steps says which one is blocked, and how many would work", async () => {
  const { workspace, put, get } = setUp({});
  for (const path of ["f", "g", "h"]) await workspace.write(path, "a\n");
  put("theirs\n");
  const { message } = await refused(workspace.undo(undefined, { steps: 50 }), "E_UNDO_STALE");
  assert.match(message, /That blocks step 3 \(write\); steps: 2 would work\. Nothing was written/);
  assert.equal((await workspace.undo(undefined, { steps: 2 })).undone.length, 2);
  assert.equal(get(), "theirs\n");
});

test("undo() of many files says where they changed, without rows", async () => {
  const { workspace } = setUp({ a: "x\n", b: "x\n", c: "x\n", d: "x\n" });
  await workspace.edit(".", [{ old_string: "x", new_string: "y", replace_all: true }]);
  const { files } = await workspace.undo();
  assert.deepEqual(
    files.map(({ rows, hunks }) => [rows.length, hunks.length]),
    Array(4).fill([0, 1]),
  );
});
