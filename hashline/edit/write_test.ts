import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { homedir } from "node:os";
import { join, sep } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { anchorOf, numbered, refused, setUp } from "../testing/fixture.ts";

test("write() creates folders, and returns a few anchors that can be used at once", async () => {
  const { workspace, get } = setUp({});
  const { rows } = (await workspace.write("a/b", numbered(500))).files[0];
  assert(rows.length <= 12);
  await workspace.edit("a/b", [
    `<${rows[0].anchor}-${rows[1].anchor}>top`,
    { old_string: "line 333\n", new_string: "" },
  ]);
  assert.equal(
    get("a/b"),
    numbered(500).replace(numbered(rows[1].line), "top\n").replace("line 333\n", ""),
  );
});

test("write() overwrites only a version that was read", async () => {
  const { workspace, anchors, put, get } = setUp("a\nb\n");
  await refused(workspace.write("f", "x"), "E_NOT_READ");
  const at = await anchors();
  put("a\nb\nuser\n");
  await workspace.grep("a");
  await workspace.edit("f", [`<${at[1]}>A`]);
  await refused(workspace.write("f", "x"), "E_STALE");
  await workspace.edit("f", [`<${(await anchors())[1]}>a`]);
  await workspace.write("f", "x");
  assert.equal(get(), "x");
});

test("write() keeps the anchors of lines that stay", async () => {
  const { workspace, anchors, get } = setUp("\uFEFFa\r\nb\r\n");
  const at = await anchors();
  const result = await workspace.write("f", "top\na\nb\n");
  assert.equal(anchorOf(result, "b"), at[2]);
  await workspace.undo();
  assert.equal(get(), "\uFEFFa\r\nb\r\n");
});

test("write() refuses pasted rows, of any file", async () => {
  const { workspace, anchors } = setUp("a\nb\n");
  const at = await anchors();
  await refused(workspace.write("f", `${at[1]}|a\n${at[2]}|b\n`), "E_PASTED_ROWS");
  await refused(workspace.write("copy", `ANCHOR:FILELINE\n${at[1]}:1|a\n`), "E_PASTED_ROWS");
  await workspace.write("table", `${at[2]}|a\n${at[1]}|b\n`);
});

test("write() is not allowed by an outline, and counts the unseen lines that it drops", async () => {
  const { workspace } = setUp(numbered(9), { outliner: () => Promise.resolve([]) });
  await workspace.read("f", { outline: true });
  await refused(workspace.write("f", "x"), "E_NOT_READ");
  await workspace.read("f", { limit: 2 });
  assert.match((await workspace.write("f", "line 9\n")).notices[0], /dropped 6 lines/);
});

for (
  const [name, before, content, after] of [
    ["keeps CRLF where the last line has no ending", "a\r\nb", "a\nb\n\nc", "a\r\nb\r\n\r\nc"],
    ["keeps an LF that begins a CRLF file", "\na\r\n", "\na\nb\n", "\na\r\nb\r\n"],
    ["keeps CRLF and a byte-order mark", "\uFEFFa\r\n", "x\na\ny\n", "\uFEFFx\r\na\r\ny\r\n"],
    ["keeps each line's own ending", "a\r\nb\nc\r\n", "a\nb\nC\nd", "a\r\nb\nC\r\nd"],
    ["leaves the endings of text that has a CR", "\uFEFFa\r\n", "a\nb\r\n", "\uFEFFa\nb\r\n"],
    ["does not double a byte-order mark", "\uFEFFa\n", "\uFEFFb\n", "\uFEFFb\n"],
  ]
) {
  test(`write() ${name}`, async () => {
    const { workspace, get } = setUp(before);
    await workspace.read("f");
    assert.deepEqual((await workspace.write("f", content)).notices, []);
    assert.equal(get(), after);
  });
}

test("write() says so when only the endings would have changed", async () => {
  const { workspace } = setUp("a\r\n");
  await workspace.read("f");
  assert.match((await workspace.write("f", "a\n")).notices[0], /keeps its CRLF/);
});

test(
  "write() refuses a slip in a new path, and gives the path to use",
  { skip: sep !== "/" },
  async () => {
    const { workspace, root } = setUp({});
    for (
      const [path, remedy] of [
        ["$HOME/a", 'Use "~/a".'],
        ["%USERPROFILE%\\a", 'Use "~/a".'],
        ["src\\a.txt", 'Use "src/a.txt".'],
        ["a.txt\n", 'Use "a.txt".'],
        ['"a b.txt"', 'Use "a b.txt".'],
        ["src\u0008.txt", "plain path"],
        ["a\0", "plain path"],
        ["${PWD}/a", "plain path"],
        ["C:\\a.txt", "plain path"],
        ["https://example.com/a", "plain path"],
        ["docs/", "plain path"],
      ]
    ) {
      const { message } = await refused(workspace.write(path, "x"), "E_BAD_REQUEST");
      assert(message.includes(remedy), message);
    }
    assert.deepEqual(readdirSync(root), []);
  },
);

test(
  "write() accepts an odd name that exists, or that is in use",
  { skip: sep !== "/" },
  async () => {
    const { workspace, get } = setUp({ "a\\b": "", "$OUT/a": "", "~/a": "" });
    for (const path of ["a\\b", "~/a"]) await workspace.read(path);
    for (const path of ["a\\b", "~/a", "$OUT/b", "$id/[x].tsx", "~$a.txt", "a b/c"]) {
      await workspace.write(path, "x");
      assert.equal(get(path), "x");
    }
  },
);

test("a workspace expands ~ and file URLs", async () => {
  const { workspace, root, get } = setUp({});
  assert.equal(
    (await workspace.files.resolve("~/no such")).displayPath,
    join(homedir(), "no such"),
  );
  await workspace.write(pathToFileURL(join(root, "a b")).href, "x");
  assert.equal(get("a b"), "x");
});

test("write() needs every page again after someone else's change", async () => {
  for (const changed of ["b\nc\nd\n", "a\nb\nd\n", "a\nb\nc\nd\ne\n"]) {
    const { workspace, put, get } = setUp("a\nb\nc\nd\n");
    await workspace.read("f");
    put(changed);
    await workspace.read("f:2-2");
    await refused(workspace.write("f", "x\n"), "E_STALE");
    await workspace.read("f:3-");
    await refused(workspace.write("f", "x\n"), "E_STALE");
    await workspace.read("f:1-1");
    await workspace.write("f", "x\n");
    assert.equal(get(), "x\n");
  }
});

test("write() does not rely on a read of the same message", async () => {
  const { open, put, get } = setUp("a\n");
  const during = (message) => open({ agent: { id: "main", message, sentTogether: true } });
  await during(1).read("f");
  await refused(during(1).write("f", "x\n"), "E_NOT_READ");
  await during(2).write("f", "x\n");
  await during(2).write("f", "y\n");
  put("user\n");
  await during(3).read("f");
  await refused(during(3).write("f", "z\n"), "E_STALE");
  assert.equal(get(), "user\n");
});

test("write() finds a placeholder among the new lines of a long file, and passes one that stays", async () => {
  const old = `// ... existing code ...\n${numbered(400)}`;
  const { workspace, get } = setUp(old);
  await workspace.read("f");
  const elided = (comment) => old.replace(/line 200\n[^]*line 210\n/, comment);
  await refused(workspace.write("f", elided("// ... rest of the file ...\n")), "E_GARBLED");
  await refused(workspace.write("f", `${numbered(390)}// ... rest of the file ...`), "E_GARBLED");
  assert.equal(get(), old);
  assert.deepEqual((await workspace.write("f", elided(""))).notices, []);
});
