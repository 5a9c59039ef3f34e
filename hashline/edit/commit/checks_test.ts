import assert from "node:assert/strict";
import { test } from "node:test";
import { localFiles } from "../../mod.ts";
import { setUp } from "../../testing/fixture.ts";

test("Checks starts a check that needs only the texts before the write ends, and others after", async () => {
  const { open, get } = setUp("old\n");
  const report = (name) => ([{ after }]) =>
    Promise.resolve({ notices: [`${name} of ${after}on ${get()}`] });
  const checks = [report("late"), Object.assign(report("early"), { needsOnlyTexts: true })];
  const workspace = open({ checks });
  await workspace.read("f");
  assert.deepEqual((await workspace.write("f", "new\n")).notices, [
    "late of new\non new\n",
    "early of new\non old\n",
  ]);
  assert.deepEqual((await workspace.write("f", "new\n")).notices, []);
  assert.deepEqual((await workspace.undo()).notices, [
    "late of old\non old\n",
    "early of old\non old\n",
  ]);
});

test("Checks drops what was found in a text that met a conflict and was never written", async () => {
  const { open, root, put } = setUp("a\nb\n");
  const files = localFiles(root);
  let attempts = 0;
  const write = (...args) => {
    if (attempts++ === 0) put("a\nb\nfrom outside\n");
    return files.write(...args);
  };
  const outcomes = [];
  const check = ([{ after }], _signal, _removed, writing) => {
    outcomes.push(writing.then(() => "written", () => "failed"));
    return Promise.resolve({ notices: [after] });
  };
  const checks = [Object.assign(check, { needsOnlyTexts: true })];
  const workspace = open({ files: { ...files, write }, checks });
  await workspace.read("f");
  const { notices } = await workspace.edit("f", [{ old_string: "b", new_string: "c" }]);
  assert.deepEqual(await Promise.all(outcomes), ["failed", "written"]);
  assert.deepEqual(notices.filter((notice) => notice.startsWith("a\n")), ["a\nc\nfrom outside\n"]);
});
