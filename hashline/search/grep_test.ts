import assert from "node:assert/strict";
import process from "node:process";
import { test } from "node:test";
import { Buffer } from "node:buffer";
import { symlinkSync } from "node:fs";
import { anchorOf, numbered, refused, setUp } from "../testing/fixture.ts";

const places = ({ files }) =>
  files.flatMap(({ path, rows }) => rows.map(({ line }) => `${path}:${line}`));

test("grep() gives the anchors that read() does, editable at once", async () => {
  const { workspace, anchors, get } = setUp("\uFEFFa\r\n😀 hit\r\nc\r\nd\r\n");
  const result = await workspace.grep("hit$", { context: 1 });
  assert.deepEqual(result.files[0].rows.map(({ marks }) => marks), [
    undefined,
    [[3, 6]],
    undefined,
  ]);
  const anchor = anchorOf(result, "a");
  await workspace.edit("f", [`<${anchorOf(result, "😀 hit")}-${anchorOf(result, "c")}>x`]);
  assert.equal(get(), "\uFEFFa\r\nx\r\nd\r\n");
  assert.equal((await anchors())[1], anchor);
});

test("grep() follows ripgrep's ignore rules and its own options", async () => {
  const { workspace, open, root } = setUp({
    ".git/HEAD": "",
    ".gitignore": "out\n",
    ".github/ci.yml": "a.b",
    "out/a.ts": "a.b",
    "src/a.ts": "A.B",
    "src/b.js": "a-b\n--help",
  });
  assert.deepEqual(places(await workspace.grep("a.b")), [".github/ci.yml:1", "src/b.js:1"]);
  assert.deepEqual(places(await workspace.grep("--help")), ["src/b.js:2"]);
  assert.deepEqual(places(await workspace.grep("a.b", { literal: true, ignoreCase: true })), [
    ".github/ci.yml:1",
    "src/a.ts:1",
  ]);
  assert.deepEqual(places(await workspace.grep(".", { path: "out" })), ["out/a.ts:1"]);
  assert.deepEqual(places(await workspace.grep(".", { include: "*.py" })), []);
  assert.deepEqual(places(await workspace.grep("a", { include: ".github/*" })), [
    ".github/ci.yml:1",
  ]);
  symlinkSync(root, `${root}-link`);
  const linked = open({ root: `${root}-link` });
  assert.deepEqual(places(await linked.grep(".", { include: "src/*.ts" })), ["src/a.ts:1"]);
});

for (const [files, lines] of [[3, 200], [130, 1], [4, 900]]) {
  test(`grep() pages through ${files} files of ${lines} hits, each once`, async () => {
    const names = Array.from({ length: files }, (_, index) => `f${1000 + index}`);
    const { workspace } = setUp(Object.fromEntries(names.map((name) => [name, numbered(lines)])));
    const seen = [];
    for (let skip = 0; skip !== undefined;) {
      const page = await workspace.grep("line", { skip });
      assert.equal(page.totalHits, files * lines);
      seen.push(...places(page));
      skip = page.nextSkip;
    }
    assert.deepEqual(
      seen,
      names.flatMap((name) => Array.from({ length: lines }, (_, at) => `${name}:${at + 1}`)),
    );
  });
}

test("grep() moves on even when context alone would fill the page", async () => {
  const filler = `${"x".repeat(1900)}\n`.repeat(60);
  const { workspace } = setUp(`${filler}hit\n${filler}hit\n`);
  const first = await workspace.grep("hit", { context: 50 });
  assert.equal(first.nextSkip, 1);
  assert.equal((await workspace.grep("hit", { context: 50, skip: 1 })).nextSkip, undefined);
});

test("grep() shows a far match in a long line, and hits in other encodings without anchors", async () => {
  const { workspace } = setUp({
    f: `${"x".repeat(9000)}hit`,
    g: Buffer.from("café hit", "latin1"),
  });
  const [{ rows: [long] }, { rows: [latin], note }] = (await workspace.grep("hit")).files;
  assert.equal(long.text.slice(long.marks[0][0]), "hit");
  assert.equal(latin.anchor, undefined);
  assert.match(note, /^no anchors: g is not .*UTF-8/);
});

test("grep() names the fault in a request", async () => {
  const { workspace } = setUp("a\n");
  assert.match((await refused(workspace.grep("a("), "E_BAD_PATTERN")).message, /unclosed group/);
  await refused(workspace.grep("a\\nb"), "E_BAD_PATTERN");
  await refused(workspace.grep("a", { include: "*.{ts" }), "E_BAD_PATTERN");
  await refused(workspace.grep("a", { path: "missing" }), "E_NOT_FOUND");
});

test("grep() pages a search with very many hits, and a line with a million", async () => {
  const odd = process.platform === "win32" ? "b c" : "b\nc";
  const { workspace } = setUp({ a: numbered(90_000), [odd]: "line\n", z: "line".repeat(2 ** 20) });
  const last = await workspace.grep("line", { skip: 89_999 });
  assert.deepEqual([last.totalHits, ...places(last)], [90_002, "a:90000", `${odd}:1`, "z:1"]);
});
