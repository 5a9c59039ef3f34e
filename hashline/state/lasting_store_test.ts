import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { scratchFolder } from "../../tests/driver/workspace.ts";
import { openLastingStore, Workspace } from "../mod.ts";

/** Runs `work` as one process's only agent. */
async function visit({ root, directory }, id, work, anchors = "distinct") {
  const store = await openLastingStore({ directory, name: root, anchors });
  const settings = { anchors };
  try {
    return await work(new Workspace({ root, store, agent: { id }, settings, resultBytes: 1e6 }));
  } finally {
    await store.flush();
  }
}

test("openLastingStore() never reuses an anchor, and keeps anchors short", async () => {
  const place = { root: scratchFolder(), directory: scratchFolder() };
  const given = new Set();
  let rounds = 0;
  async function showNewLines(files, anchors) {
    const name = `${rounds++}`;
    return await visit(place, name, async (workspace) => {
      const shown = [];
      for (let file = 0; file < files; file++) {
        writeFileSync(join(place.root, `${name}_${file}`), "x\n".repeat(2000));
        shown.push(...(await workspace.read(`${name}_${file}`)).rows.map(({ anchor }) => anchor));
      }
      assert.ok(shown.every((anchor) => !given.has(anchor)));
      for (const anchor of shown) given.add(anchor);
      return shown;
    }, anchors);
  }

  const [oldest] = await showNewLines(30);
  assert.match((await showNewLines(31)).at(-1), /^[a-zA-Z]{7,9}$/);
  assert.match((await showNewLines(1)).at(-1), /^101[a-zA-Z]{3,6}$/);
  assert.match((await showNewLines(1)).at(-1), /^102[a-zA-Z]{3,6}$/);
  await visit(place, "0", async (workspace) => {
    await workspace.read("0_0", { limit: 10 });
    await assert.rejects(workspace.edit("0_0", [{ anchor: oldest, lines: "y" }]), /anchor/i);
  });

  // As when the records expire.
  rmSync(join(place.directory, "v1"), { recursive: true });
  assert.match((await showNewLines(1))[0], /^104/);
  await visit(place, "few", (workspace) => workspace.read("0_0", { limit: 10 }));
  assert.match((await showNewLines(1, "short"))[0], /^106\w\w$/);
});

test("openLastingStore() keeps the undo steps of recent agents only", async () => {
  const place = { root: scratchFolder(), directory: scratchFolder() };
  for (let id = 0; id < 70; id++) await visit(place, `${id}`, (it) => it.write(`${id}`, "text"));
  await assert.rejects(visit(place, "0", (workspace) => workspace.undo()), /undo/i);
  await visit(place, "69", (workspace) => workspace.undo());
  assert.throws(() => readFileSync(join(place.root, "69")), { code: "ENOENT" });
});
