import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import {
  chmodSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { snapshot } from "../hashline/testing/snapshot.ts";
import { APPROVE_ALL, drive, scratchFolder } from "./driver/mod.ts";

const disk = (folder, path) => readFileSync(join(folder, path), "utf8");

test("two hosts with homes of their own lose no edit, and spare a read-only file", async () => {
  const steps = Array.from({ length: 40 }, (_, at) => at);
  const lines = (state) =>
    steps.map((at) => `# ${at}\none ${at} ${state}\n## ${at}\ntwo ${at} ${state}\n`).join("");
  const workspace = scratchFolder({ "f.txt": lines("old"), "locked.txt": "a\n" });
  chmodSync(join(workspace, "locked.txt"), 0o444);

  async function work({ call }, name) {
    const page = await call("read", { file_path: "f.txt" });
    for (const at of steps) {
      const [, anchor] = new RegExp(`^(\\w+)\\S*\\|${name} ${at} old$`, "m").exec(page);
      const edits = [`<${anchor}>${name} ${at} new`];
      assert.match(await call("edit", { file_path: "f.txt", edits }), /^f\.txt: replaced/);
    }
  }
  await drive({ workspace }, (one) =>
    drive({ workspace }, async (two) => {
      assert.notEqual(one.home, two.home);
      await Promise.all([work(one, "one"), work(two, "two")]);

      await one.call("read", { file_path: "locked.txt" });
      const edit = { file_path: "locked.txt", old_string: "a", new_string: "b" };
      assert.match(await one.refused("edit", edit), /E_READ_ONLY/);
    }));
  assert.equal(disk(workspace, "f.txt"), lines("new"));
  assert.equal(disk(workspace, "locked.txt"), "a\n");
  assert.deepEqual(readdirSync(workspace).sort(), ["f.txt", "locked.txt"]);
});

test("undo removes, restores and names; other encodings are kept", async () => {
  const gbk = Buffer.from("d6d00d0acec40d0a", "hex");
  const files = { "gbk.txt": gbk, "wide.txt": Buffer.from("\uFEFFone\r\n", "utf16le") };
  await drive({ files }, async ({ call, refused, workspace }) => {
    const start = snapshot(workspace);
    assert.match(await refused("read", { file_path: "gbk.txt" }), /E_NOT_TEXT.*encoding.*gbk/);
    assert.match(await call("read", { file_path: "gbk.txt", encoding: "gbk" }), /\|中\n.*\|文$/);
    await call("edit", { file_path: "gbk.txt", old_string: "中", new_string: "文" });
    await call("read", { file_path: "wide.txt" });
    await call("write", { file_path: "wide.txt", content: "二\n" });
    await call("write", { file_path: "a/b/new.txt", content: "1\n2\n" });
    assert.equal(readFileSync(join(workspace, "gbk.txt"), "hex"), "cec40d0acec40d0a");
    assert.equal(readFileSync(join(workspace, "wide.txt"), "utf16le"), "\uFEFF二\r\n");
    const end = snapshot(workspace);

    assert.equal(
      await call("undo_last_edit", {}),
      "Undid write (1 file, +2 -0 lines).\na/b/new.txt: deleted, 2 lines",
    );
    assert.match(await call("undo_last_edit", { steps: 2 }), /^Undid write \(.*\), edit \(/);
    assert.deepEqual(snapshot(workspace), start);
    assert.match(await call("undo_last_edit", { steps: 3, redo: true }), /^Redid edit/);
    assert.deepEqual(snapshot(workspace), end);
  });
});

const WATCHER = readFileSync(join(import.meta.dirname, "testdata/newer_files.mjs"), "utf8");
const moveFile = (file_path, to) => ({ op: "move_file", file_path, to });
const deleteFile = (file_path) => ({ op: "delete_file", file_path });

function mixedFolder() {
  const workspace = scratchFolder({
    "plain.txt": "one\ntwo\n",
    "notes.md": "\uFEFF|a|b|\r\n|-|-|\n",
    "tool": Buffer.from([0x7f, 0, 0xff]),
    "wide.txt": Buffer.from("\uFEFFone\n", "utf16le"),
  });
  chmodSync(join(workspace, "tool"), 0o750);
  symlinkSync("wide.txt", join(workspace, "link"));
  return workspace;
}

for (const isNewer of [false, true]) {
  test(`${isNewer ? "a newer" : "this"} host hears of moves and deletions, which undo takes back`, async () => {
    const workspace = mixedFolder();
    const start = snapshot(workspace);
    const log = join(scratchFolder({ events: "" }), "events");
    const options = {
      workspace,
      extraPlugins: [WATCHER],
      env: { EVENTS: log, NEWER: isNewer ? "1" : "" },
      patch: isNewer ? [{ id: "fs-observation-policy", disabled: true }] : [],
    };
    await drive(options, async ({ call, refused }) => {
      const write = { file_path: "plain.txt", content: "x\n" };
      assert.match(await refused("write", write), /E_NOT_READ/);
      const [, anchor] = /^(\w+)\S*\|two$/m.exec(await call("read", { file_path: "plain.txt" }));
      writeFileSync(log, "");
      const edits = [
        moveFile("plain.txt", "a/b/moved.txt"),
        moveFile("notes.md", "NOTES.md"),
        deleteFile("tool"),
        deleteFile("link"),
        { file_path: "wide.txt", old_string: "one", new_string: "一" },
        { op: "append", file_path: "a/new.txt", lines: "new" },
      ];
      const result = await call("edit", { edits });
      assert.match(result, /^a\/b\/moved\.txt: moved from plain\.txt$/m);
      assert.match(result, /^tool: deleted$/m);
      const end = snapshot(workspace);
      assert.deepEqual([end["NOTES.md"], end.link, end.tool], [
        start["notes.md"],
        undefined,
        undefined,
      ]);

      const gone = ["plain.txt", "notes.md", "tool"];
      const there = ["moved.txt", "NOTES.md", "wide.txt", "new.txt"];
      assert.deepEqual(
        readFileSync(log, "utf8").trim().split("\n").sort(),
        [
          ...[...gone, ...there].map((name) => `intent ${name}`),
          ...gone.map((name) => `absent ${name}`),
          ...there.map((name) => `present ${name}`),
          ...isNewer ? ["moveFile plain.txt", "deleteFile tool", "writeBytes wide.txt"] : [],
        ].sort(),
      );

      await call("edit", { file_path: "a/b/moved.txt", edits: [`<${anchor}>2`] });
      await call("undo_last_edit", { steps: 2 });
      assert.deepEqual(snapshot(workspace), start);

      writeFileSync(join(workspace, "plain.txt"), "the user's\n");
      assert.match(await refused("write", write), /E_STALE/);
    });
  });
}

test("the sandbox binds moves, deletions and bytes, until the user allows more", async (t) => {
  const workspace = mixedFolder();
  // The sandbox lets anything in /tmp be written.
  const outside = mkdtempSync("/var/tmp/dsh-outside-");
  t.after(() => rmSync(outside, { recursive: true }));
  writeFileSync(join(outside, "theirs"), "theirs\n");
  const everything = () => [snapshot(workspace), snapshot(outside)];
  const start = everything();
  const options = {
    workspace,
    extraPlugins: [APPROVE_ALL],
    env: { DSH_PERMISSION_MODE: "read-only" },
  };
  await drive(options, async ({ call, refused }) => {
    const widened = { sandbox_permissions: "workspace-write", justification: "To restructure." };
    const inside = [
      moveFile("plain.txt", "a/moved.txt"),
      deleteFile("tool"),
      { file_path: "wide.txt", old_string: "one", new_string: "1" },
    ];
    for (const edit of inside) {
      assert.match(await refused("edit", { edits: [edit] }), /E_SANDBOX_DENIED.*read-only/);
    }
    const crossing = [
      moveFile("notes.md", join(outside, "notes.md")),
      moveFile(join(outside, "theirs"), "ours"),
      deleteFile(join(outside, "theirs")),
    ];
    for (const edit of crossing) {
      const denial = await refused("edit", { edits: [...inside, edit], ...widened });
      assert.match(denial, /E_SANDBOX_DENIED.*dsh-outside-.*workspace-write/);
    }
    assert.deepEqual(everything(), start);

    await call("edit", { edits: inside, ...widened });
    assert.match(await refused("undo_last_edit", {}), /E_SANDBOX_DENIED/);
    await call("undo_last_edit", widened);
    assert.deepEqual(everything(), start);
  });
});
