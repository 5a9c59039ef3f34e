import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { chmodSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { snapshot } from "../hashline/testing/snapshot.ts";
import { drive, scratchFolder } from "./driver/mod.ts";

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
