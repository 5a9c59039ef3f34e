import assert from "node:assert/strict";
import { chmodSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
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
