import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { test } from "node:test";
import { LIMITS, localFiles } from "../mod.ts";
import { numbered, refused, setUp } from "../testing/fixture.ts";
import { snapshot } from "../testing/snapshot.ts";

const move = (path, to) => ({ kind: "move", path, to });
const remove = (path) => ({ kind: "remove", path });
const create = (path, text = "new\n") => ({ kind: "create", path, text });

test("a moved file keeps its anchors and what was shown, also with an edit", async () => {
  const checked = [];
  const check = (files, _signal, removed) => Promise.resolve(checked.push([files, removed]) && {});
  const { workspace, anchors, get, root } = setUp({ f: numbered(4), g: "" }, { checks: [check] });
  const at = await anchors();
  const edit = {
    document: await workspace.open("f"),
    splices: [{ start: 0, end: 0, text: "x\n" }],
  };
  const { files } = await workspace.apply([create("f"), move("f", "a/b"), edit, remove("g")]);
  assert.deepEqual(
    files.map((
      { path, movedFrom, created, deleted, added },
    ) => [path, movedFrom ?? !!created, !!deleted, added]),
    [["a/b", "f", false, 1], ["g", false, true, 0], ["f", true, false, 1]],
  );
  assert.equal(checked[0][0][0].movedFrom, join(root, "f"));
  assert.deepEqual(checked[0][1], [join(root, "g")]);

  await refused(workspace.edit("f", [`<${at[1]}>y`]), "E_BAD_ANCHOR");
  await workspace.edit("a/b", [`<${at[2]}-${at[4]}>y`]);
  assert.equal(get("a/b") + get("f"), "x\nline 1\ny\nnew\n");
  await refused(workspace.undo("f"), "E_UNDO_STALE");
  await workspace.undo(undefined, { steps: 2 });
  await workspace.edit("f", [`<${at[1]}>z`]);
  assert.deepEqual(fs.readdirSync(root).sort(), ["f", "g"]);
});

test("a batch that does not fit together is refused whole, in a dry run too", async () => {
  const { workspace, root } = setUp({ a: "a\n", b: "b\n", "d/c": "c\n", locked: "" });
  fs.symlinkSync("missing", join(root, "dangling"));
  fs.chmodSync(join(root, "locked"), 0o444);
  const before = snapshot(root);
  const edit = { document: await workspace.open("a"), splices: [{ start: 0, end: 1, text: "" }] };
  const cases = {
    E_EXISTS: [[move("a", "b")], [move("a", "dangling")], [create("b")]],
    E_OVERLAP: [
      [move("a", "b"), move("b", "a")],
      [move("a", "x"), move("a", "y")],
      [move("a", "x"), create("x")],
      [move("a", "x"), remove("a")],
      [edit, remove("a")],
      [edit, edit],
    ],
    E_NOT_FILE: [[move("a", "d")], [move("a", "e/")], [move("d", "e")], [remove("d")]],
    E_NOT_FOUND: [[move("x", "y")], [remove("x")]],
  };
  for (const [code, batches] of Object.entries(cases)) {
    for (const batch of batches) {
      for (const dryRun of [true, false]) {
        await refused(workspace.apply([create("fine"), ...batch], { dryRun }), code);
      }
    }
  }
  await refused(workspace.apply([move("a", "b/x")]), "E_NOT_FILE");
  await refused(workspace.apply([create("x"), create("x/y")]), "E_NOT_FILE");
  await refused(workspace.apply([move("a", "x"), remove("locked")]), "E_READ_ONLY");
  assert.deepEqual(snapshot(root), before);
});

test("moves may form a chain, and take the place of a deleted file", async () => {
  const { workspace, get } = setUp({ a: "a", b: "b", c: "c" });
  await workspace.apply([move("a", "b"), move("b", "c"), remove("c")]);
  assert.equal(get("b") + get("c"), "ab");
});

test("a link is moved or deleted itself, and a file behind a linked folder is found", async () => {
  const { workspace, root, get } = setUp({ "real/f": "a\n" });
  for (const [name, to] of [["link", "real/f"], ["folder", "real"], ["loop", "loop"]]) {
    fs.symlinkSync(to, join(root, name));
  }
  const before = snapshot(root);
  await workspace.apply([move("link", "other"), remove("loop"), move("folder/f", "folder/g")]);
  assert.equal(fs.readlinkSync(join(root, "other")), "real/f");
  assert.equal(get("real/g"), "a\n");
  await workspace.undo("other");
  assert.deepEqual(snapshot(root), before);
});

test("a file is renamed by case alone where case is ignored", async () => {
  const { root, open, anchors } = setUp({ "readme": "a\n" });
  const local = localFiles(root);
  const actual = ({ path, displayPath }) => {
    const names = fs.readdirSync(dirname(path));
    const name = names.find((each) => each.toLowerCase() === basename(path).toLowerCase());
    return { path: name ? join(dirname(path), name) : path, displayPath };
  };
  const workspace = open({
    files: {
      ...local,
      resolve: async (path) => actual(await local.resolve(path)),
      stat: (file) => local.stat(actual(file)),
      inspect: (file) => local.inspect(actual(file)),
    },
  });
  const at = await anchors("readme");
  await workspace.apply([move("Readme", "README")]);
  assert.deepEqual(fs.readdirSync(root), ["README"]);
  await workspace.edit("README", [`<${at[1]}>b`]);
  await workspace.undo(undefined, { steps: 2 });
  assert.deepEqual(fs.readdirSync(root), ["readme"]);
});

test("a deletion too large to undo is refused, though such a file can be moved", async () => {
  const { workspace, root } = setUp({ big: Buffer.from([0]) });
  fs.truncateSync(join(root, "big"), LIMITS.fileBytes + 1);
  await refused(workspace.apply([remove("big")]), "E_TOO_LARGE");
  assert((await workspace.apply([move("big", "moved")])).files[0].opaque);
  await workspace.undo();
  assert.deepEqual(fs.readdirSync(root), ["big"]);
});

test("files with only the five basic methods edit and create, and refuse the rest", async () => {
  const { root, open, get } = setUp("a\n");
  const { resolve, stat, read, stream, write } = localFiles(root);
  const workspace = open({ files: { resolve, stat, read, stream, write } });
  await workspace.edit("f", [`<${(await workspace.read("f")).rows[0].anchor}>b`]);
  await workspace.write("g", "new\n");
  await refused(workspace.apply([move("f", "h")]), "E_UNSUPPORTED");
  await refused(workspace.apply([remove("f")]), "E_UNSUPPORTED");
  assert.match((await workspace.undo(undefined, { steps: 2 })).notices[0], /now empty/);
  assert.equal(get("f") + get("g"), "a\n");
});
