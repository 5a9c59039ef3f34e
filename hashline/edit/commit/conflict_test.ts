import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readdirSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { test } from "node:test";
import { refused, setUp } from "../../testing/fixture.ts";

const BATCHES = 60;
/** Each process's lines alternate with the other's, between lines that nobody changes. */
const lines = (state) =>
  Array.from(
    { length: BATCHES },
    (_, at) => ["one", "two"].map((name) => `# ${name} ${at}\n${name} ${at} ${state}\n`).join(""),
  ).join("");

/** Starts a process for each name, lets them all go at once, and gives how each one ended. */
async function race(root, names, batches) {
  const script = join(import.meta.dirname, "../../testing/alternate_edits.ts");
  const flags = process.versions.deno ? ["run", "-A"] : [];
  const children = names.map((name) =>
    spawn(process.execPath, [...flags, script, root, name, String(batches)], {
      stdio: ["pipe", "pipe", "inherit"],
    })
  );
  const exits = children.map((child) => once(child, "close"));
  await Promise.all(children.map((child) => once(child.stdout, "data")));
  for (const child of children) child.stdin.end();
  return (await Promise.all(exits)).map(([code]) => code);
}

test("two processes lose no edit of the same files, after a third died holding them", async () => {
  const { root, get } = setUp({ f: lines("old"), g: lines("old") });
  assert.notEqual((await race(root, ["one"], 0))[0], 0);
  assert.deepEqual(await race(root, ["one", "two"], BATCHES), [0, 0]);
  assert.equal(get("f"), lines("new"));
  assert.equal(get("g"), lines("new"));
  assert.deepEqual(readdirSync(root).sort(), ["f", "g"]);
});

test("a read-only file is refused, and so is the rest of its batch", async () => {
  const { workspace, anchors, root, get } = setUp({ f: "a\n", g: "b\n" });
  const [f, g] = [await anchors("f"), await anchors("g")];
  const edits = [`<${f[1]}>A`, { file_path: "g", anchor: g[1], lines: "B" }];
  chmodSync(join(root, "g"), 0o444);
  assert.match((await refused(workspace.edit("f", edits), "E_READ_ONLY")).message, /^g is read/);
  await refused(workspace.write("g", "B\n"), "E_READ_ONLY");
  assert.equal(get("f") + get("g"), "a\nb\n");

  chmodSync(join(root, "g"), 0o644);
  await workspace.edit("f", edits);
  chmodSync(join(root, "g"), 0o444);
  await refused(workspace.undo(), "E_READ_ONLY");
  assert.equal(get("f") + get("g"), "A\nB\n");
});
