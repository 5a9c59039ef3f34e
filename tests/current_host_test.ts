/** The pinned DSH with the current one's defaults and shapes: the main tests again, and its own. */
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { installHost } from "../scripts/setup.ts";
import { drive, isPinnedHost, useCurrentDefaults } from "./driver/mod.ts";

await installHost();
useCurrentDefaults();
// A newer host has these defaults itself, and runs that file on its own.
if (isPinnedHost()) await import("./hashline_test.ts");

const disk = (folder, path) => readFileSync(join(folder, path), "utf8");
const names = (turn) => turn.tools().map(({ name }) => name);

test("current host: apply_patch is hidden, and write spares unread and newer work", async () => {
  await drive({ files: { "a.txt": "one\n" } }, async (agent) => {
    assert.ok(!names(agent).includes("apply_patch"));
    assert.doesNotMatch(agent.system(), /Prefer apply_patch/);

    const write = { file_path: "a.txt", content: "mine\n" };
    assert.match(await agent.refused("write", write), /E_NOT_READ/);
    await agent.call("read", { file_path: "a.txt" });
    writeFileSync(join(agent.workspace, "a.txt"), "one\nthe user's\n");
    assert.match(await agent.refused("write", write), /E_STALE/);
    assert.equal(disk(agent.workspace, "a.txt"), "one\nthe user's\n");
  });
});

test("current host: a change of settings fails no pending call", {
  skip: !isPinnedHost(),
}, async () => {
  await drive({ files: { "a.txt": "one\n" } }, async (agent) => {
    // The model is still answering, so its calls are those of the tools as they were.
    agent.saveSettings("hashline: { ast: false }\n");
    await sleep(1000);
    while (names(agent).includes("ast_grep")) await agent.call("read", { file_path: "a.txt" });
  });
});

test("current host: without the hashline row, the tables that apply_patch touches are aligned", async () => {
  const ragged = (cell) => `|a|\n|-|\n|${cell}|\n`;
  const aligned = "| a    |\n| ---- |\n| wide |\n";
  const files = { "a.md": ragged("x"), "old.md": `${ragged("kept")}\ntext\n` };
  const input = [
    "*** Begin Patch",
    "*** Add File: new.md\n+|a|\n+|-|\n+|wide|",
    "*** Update File: a.md\n@@\n-|x|\n+|wide|",
    "*** Update File: old.md\n*** Move to: moved.md\n@@\n-text\n+words",
    "*** End Patch",
  ].join("\n");
  await drive({ files, patch: [{ id: "hashline", disabled: true }] }, async (agent) => {
    assert.match(agent.system(), /Prefer apply_patch/);
    assert.match(await agent.call("apply_patch", { input }), /\n\[.*new\.md.*a\.md/);
    assert.equal(disk(agent.workspace, "new.md"), aligned);
    assert.equal(disk(agent.workspace, "a.md"), aligned);
    assert.equal(disk(agent.workspace, "moved.md"), `${ragged("kept")}\nwords\n`);
  });
});
