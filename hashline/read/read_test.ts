import assert from "node:assert/strict";
import { test } from "node:test";
import { Buffer } from "node:buffer";
import { appendFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { formatRows } from "../anchors/format_rows.ts";
import { numbered, refused, setUp } from "../testing/fixture.ts";

test("read() pages through a file within the size limit", async () => {
  const content = `${"汉".repeat(60)}\n`.repeat(1000);
  const { workspace } = setUp(content);
  let text = "";
  for (let offset = 1; offset;) {
    const page = await workspace.read("f", { offset });
    assert(Buffer.byteLength(formatRows(page.rows)) < 50_000);
    text += page.rows.map((row) => `${row.text}\n`).join("");
    offset = page.nextOffset;
  }
  assert.equal(text, content);
});

test("read() says where a requested window stops", async () => {
  const { workspace } = setUp(numbered(3000));
  const page = await workspace.read("f", { offset: 5, limit: 2 });
  assert.deepEqual([page.rows.length, page.nextOffset, page.capped], [2, 7, undefined]);
  assert.equal((await workspace.read("f", { limit: 9999 })).nextOffset, 2001);
  assert.equal((await workspace.read("f", { offset: 2999, limit: 2 })).nextOffset, undefined);
});

test("read() names what it cannot read", async () => {
  const { workspace } = setUp({
    "folder/f": "a\n",
    latin: Buffer.from("café", "latin1"),
    wide: Buffer.from("text", "utf16le"),
  });
  await refused(workspace.read("missing"), "E_NOT_FOUND");
  await refused(workspace.open("folder"), "E_NOT_FILE");
  await refused(workspace.read("latin"), "E_NOT_TEXT");
  await refused(workspace.edit("wide", [{ old_string: "t", new_string: "x" }]), "E_NOT_TEXT");
  await refused(workspace.read("folder/f", { offset: 2 }), "E_BAD_REQUEST");
  await refused(workspace.read("folder/f", { limit: -1 }), "E_BAD_REQUEST");
  await refused(workspace.read("folder/f", { outline: true }), "E_NO_OUTLINE");
});

test("read() streams a file that is too large for anchors", async () => {
  const { workspace, root } = setUp("first\r\n");
  for (let block = 0; block < 129; block++) {
    appendFileSync(join(root, "f"), `${"x".repeat(2 ** 20)}\n`);
  }
  appendFileSync(join(root, "f"), "last");
  const page = await workspace.read("f", { offset: 130 });
  assert.deepEqual(page.rows.map(({ clipped, text }) => clipped ?? text), [2 ** 20, "last"]);
  assert.deepEqual((await workspace.read("f", { limit: 1 })).rows, [{ line: 1, text: "first" }]);
  await refused(workspace.edit("f", [{ old_string: "last", new_string: "x" }]), "E_TOO_LARGE");
  rmSync(join(root, "f"));
});

test("read() serves an outline, a symbol, and the candidates for an ambiguous one", async () => {
  const declarations = [["A", 1, 5], ["A.run", 3, 4], ["B", 6, 9], ["B.run", 8, 9]]
    .map(([name, line, endLine]) => ({
      name: name.split(".").at(-1),
      path: name.split("."),
      commentLine: line - 1,
      line,
      endLine,
    }));
  const { workspace } = setUp(numbered(9), { outliner: () => Promise.resolve(declarations) });
  const read = async (options) => {
    const { view, rows } = await workspace.read("f", options);
    return [view, ...rows.map(({ line }) => line)];
  };
  assert.deepEqual(await read({ outline: true }), ["outline", 1, 3, 6, 8]);
  assert.deepEqual(await read({ symbol: "B::run" }), ["symbol", 7, 8, 9]);
  assert.deepEqual(await read({ symbol: "B.run, A.run, walk" }), ["symbol", 2, 3, 4, 7, 8, 9]);
  assert.deepEqual(await read({ symbol: "run" }), ["candidates", 3, 8]);
  assert.deepEqual(await read({ symbol: "B.walk" }), ["outline", 6, 8]);
  assert.deepEqual(await read({ symbol: "walk" }), ["outline", 1, 3, 6, 8]);
});

test("read() streams a file of too many lines, and write() refuses to make one", async () => {
  const { workspace } = setUp("\n".repeat(2_000_001));
  assert.deepEqual((await workspace.read("f", { offset: 2_000_001 })).rows, [{
    line: 2_000_001,
    text: "",
  }]);
  await refused(workspace.write("g", "\n".repeat(2_000_001)), "E_TOO_LARGE");
});
