import assert from "node:assert/strict";
import { test } from "node:test";
import { setUp } from "../testing/fixture.ts";

const FILES = {
  "src/util/a.ts": 'import "./b.js";\nimport "./status";\nimport "../top";\nimport "package";\n',
  "src/util/b.ts": "export {};\n",
};
const move = (file_path, to) => ({ op: "move_file", file_path, to });
const noticesOf = async (...edits) => (await setUp(FILES).workspace.edit(undefined, edits)).notices;

test("a file that changes folder is told of the relative paths that it kept", async () => {
  assert.deepEqual(await noticesOf(move("src/util/a.ts", "src/a.ts")), [
    "src/a.ts still has paths from its old folder: ./b.js, ./status, ../top.",
  ]);
});

test("a path that still leads to the same file is not named", async () => {
  assert.deepEqual(await noticesOf(move("src/util/a.ts", "src/util/c.ts")), []);
  assert.deepEqual(
    await noticesOf(move("src/util/a.ts", "src/lib/a.ts"), move("src/util/b.ts", "src/lib/b.ts")),
    ["src/lib/a.ts still has paths from its old folder: ./status."],
  );
});

test("a path that the call has corrected is not named", async () => {
  const correct = { file_path: "src/util/a.ts", old_string: '"./', new_string: '"../util/' };
  assert.deepEqual(
    await noticesOf({ ...correct, replace_all: true }, move("src/util/a.ts", "src/lib/a.ts")),
    [],
  );
});

test("a file that moves to a path with a final slash keeps its name", async () => {
  const { workspace, get } = setUp(FILES);
  await workspace.edit(undefined, [move("src/util/b.ts", "lib/")]);
  assert.equal(get("lib/b.ts"), FILES["src/util/b.ts"]);
});
