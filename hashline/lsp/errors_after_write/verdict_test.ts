import assert from "node:assert/strict";
import { test } from "node:test";
import { openProject, toyServer, TSCONFIG } from "../testing/project.ts";

/** Writes a file behind the workspace, and gives what the server's check makes of it. */
async function check({ root, client, workspace, read, write }, name, after) {
  const before = read(name);
  write(name, after);
  const { path } = await workspace.files.resolve(name);
  const found = await client.check({ root }, [{
    path,
    displayPath: name,
    before,
    after,
    hunks: [],
  }]);
  return { ...found, isJudged: found.compiled.includes(path) };
}

test("a server that could not load its project gives unknown errors, never none", async (t) => {
  const project = openProject({ "a.toy": "a\n" }, { lspServers: toyServer({ unloaded: true }) });
  t.after(() => project.servers.close());
  const { checked, notices } = await project.ask({ operation: "diagnostics", path: "a.toy" });
  assert.equal(checked.files, 0);
  assert.match(notices.join(" "), /warns: no modules\. Errors are unknown/);
  const written = await project.replace("a.toy", "a", "b");
  assert.match(written.notices.join(" "), /^Errors are unknown: \S+ warns: no modules\.$/);
  assert.equal((await project.replace("a.toy", "b", "BAD")).totalProblems, 1);
});

test("silence is a verdict only from a server that parses every file", async (t) => {
  const project = openProject({
    "pyrightconfig.json": '{ "ignore": ["ignored.py"] }',
    "ignored.py": "a = 1\n",
    "b.py": "b = 1\n",
    "tsconfig.json": TSCONFIG,
    "src/a.ts": "export const a = 1;\n",
  });
  t.after(() => project.servers.close());
  await project.ask({ operation: "diagnostics" });
  const ignored = await check(project, "ignored.py", "def (\n");
  assert.deepEqual([ignored.problems, ignored.isJudged], [[], false]);
  assert.equal((await check(project, "b.py", "def (\n")).isJudged, true);
  assert.equal((await check(project, "src/a.ts", "export const a = 2;\n")).isJudged, true);
});
