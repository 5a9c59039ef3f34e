import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { AnchorStore } from "../mod.ts";
import { refused, setUp } from "../testing/fixture.ts";

const bytes = (hex) => Buffer.from(hex.replaceAll(" ", ""), "hex");
const replace = (old_string, new_string) => [{ old_string, new_string }];

function withFile(content) {
  const fixture = setUp({ f: content });
  return { ...fixture, disk: (path = "f") => readFileSync(join(fixture.root, path)) };
}

for (const order of ["le", "be"]) {
  test(`UTF-16${order} with a byte-order mark is read, searched, edited and written`, async () => {
    const encode = (text) => {
      const little = Buffer.from(`\uFEFF${text}`, "utf16le");
      return order === "le" ? little : little.swap16();
    };
    // The bytes of 上 and ਅ hold that of a line feed.
    const { workspace, disk } = withFile(encode("上ਅ\r\n😀 two\r\nlast"));
    const [{ rows: [hit] }] = (await workspace.grep("two")).files;
    assert.equal(hit.text, "😀 two");
    await workspace.edit("f", [`<${hit.anchor}>二\n三`]);
    assert.deepEqual(disk(), encode("上ਅ\r\n二\r\n三\r\nlast"));
    await workspace.read("f", { encoding: "utf-8" });
    await workspace.write("f", "新\nlast\n");
    assert.deepEqual(disk(), encode("新\r\nlast\r\n"));
    await workspace.undo(undefined, { steps: 2 });
    assert.deepEqual(disk(), encode("上ਅ\r\n😀 two\r\nlast"));
  });
}

test("a named encoding is kept through a restart, a move, a write and undo", async () => {
  const { open, state, disk } = withFile(bytes("d6d0 0d0a cec4 0d0a"));
  let store = new AnchorStore({ directory: state });
  assert.match((await refused(open({ store }).read("f"), "E_NOT_TEXT")).message, /encoding.*gbk/);
  const { rows } = await open({ store }).read("f", { encoding: "GBK" });
  assert.deepEqual(rows.map(({ text }) => text), ["中", "文"]);
  await store.flush();

  store = new AnchorStore({ directory: state });
  const workspace = open({ store });
  await workspace.edit("f", [`<${rows[0].anchor}-${rows[1].anchor}>ascii`]);
  await workspace.apply([{ kind: "move", path: "f", to: "g" }]);
  await workspace.write("g", "文\n");
  assert.deepEqual(disk("g"), bytes("cec4 0d0a"));
  await workspace.apply([{ kind: "remove", path: "g" }]);
  await workspace.undo(undefined, { steps: 4 });
  assert.deepEqual(disk(), bytes("d6d0 0d0a cec4 0d0a"));
  assert.equal((await workspace.read("f")).rows[0].text, "中");
  await store.flush();
});

test("characters with two spellings keep theirs, on other lines and on the edited one", async () => {
  const original = bytes("8790 0a 81e0 61 8790 0a 8790 62 0a");
  const { workspace, disk } = withFile(original);
  await workspace.read("f", { encoding: "shift_jis" });
  await workspace.edit("f", replace("a", "あ"));
  await workspace.edit("f", replace("b", "≒"));
  assert.deepEqual(disk(), bytes("8790 0a 81e0 82a0 8790 0a 8790 8790 0a"));
  await refused(workspace.edit("f", replace("あ≒", "")), "E_ENCODING");
  await workspace.edit("f", replace("≒あ≒", "x"));
  await workspace.undo(undefined, { steps: 3 });
  assert.deepEqual(disk(), original);
});

test("text that the encoding cannot hold is refused, even where it has a near match", async () => {
  const { workspace, disk } = withFile(bytes("82a0 61 0a"));
  await workspace.read("f", { encoding: "shift_jis" });
  for (const [text, code] of [["😀", "1F600"], ["¥", "00A5"], ["é", "00E9"]]) {
    const { message } = await refused(workspace.edit("f", replace("a", text)), "E_ENCODING");
    assert(message.includes(`U+${code}`), message);
  }
  assert.deepEqual(disk(), bytes("82a0 61 0a"));
});

test("a wrong or unknown encoding is refused", async () => {
  const { workspace, put } = withFile(bytes("61 ff 0a"));
  assert.match(
    (await refused(workspace.read("f", { encoding: "gbk" }), "E_NOT_TEXT")).message,
    /GBK/,
  );
  for (const encoding of ["klingon", "base64", "utf-32", "__proto__"]) {
    await refused(workspace.read("f", { encoding }), "E_BAD_REQUEST");
  }
  for (const broken of ["fffe 6100 62", "fffe 00d8 6100", "fffe 0000 6100 0000"]) {
    put(bytes(broken));
    await refused(workspace.read("f"), "E_NOT_TEXT");
  }
});

test("a file that was converted to UTF-8 since is edited as UTF-8", async () => {
  // These GBK bytes are valid UTF-8 too, so only the name that was given decides.
  const { workspace, disk, put, get } = withFile(bytes("cdbc c6ac 61 0a"));
  assert.equal((await workspace.read("f", { encoding: "gbk" })).rows[0].text, "图片a");
  await workspace.edit("f", replace("a", "b"));
  await workspace.edit("f", replace("b", "图"));
  assert.deepEqual(disk(), bytes("cdbc c6ac cdbc 0a"));
  put("图片a\n");
  await workspace.read("f");
  await workspace.edit("f", replace("a", "中"));
  assert.equal(get(), "图片中\n");
});

test("grep() searches in an encoding, names the UTF-8 files, and its hits can be edited", async () => {
  const { workspace, disk, put, get } = withFile(bytes("61 d6d0 cec4 0a"));
  put("a中文\n", "u");
  assert.match((await workspace.grep("中")).notices[0], /encoding: f\./);
  const { files: [{ rows: [hit] }], notices } = await workspace.grep("文", { encoding: "cp936" });
  assert.deepEqual([hit.text, hit.marks], ["a中文", [[2, 3]]]);
  assert.match(notices[0], /^UTF-8.*: u\.$/);
  await workspace.edit("f", [`<${hit.anchor}>a文`]);
  assert.deepEqual(disk(), bytes("61 cec4 0a"));
  assert.equal((await workspace.grep("文", { path: "f" })).totalHits, 1);

  const { files } = await workspace.grep("a", { encoding: "gbk" });
  await workspace.edit("u", [`<${files[1].rows[0].anchor}+>文`]);
  assert.equal(get("u"), "a中文\n文\n");
});

test("a label for many files marks none that is valid UTF-8, and a write names its encoding", async () => {
  const { workspace, disk, put, get } = withFile(bytes("61 d6d0 0a"));
  const append = (file_path) => workspace.edit(file_path, [{ op: "append", lines: "文" }]);
  for (const path of ["searched", "listed", "named"]) put("a\n", path);
  await workspace.read("named", { encoding: "gbk" });
  await workspace.grep("a", { encoding: "gbk" });
  assert.deepEqual((await append("searched")).notices, []);
  await workspace.readMany(["f", "listed", "named"], { encoding: "gbk" });
  await append("listed");
  assert.deepEqual([get("searched"), get("listed")], ["a\n文\n", "a\n文\n"]);

  assert.deepEqual((await append("named")).notices, ["Written as gbk: named."]);
  assert.deepEqual(disk("named"), bytes("61 0a cec4 0a"));
  assert.deepEqual((await workspace.write("f", "文\n")).notices, ["Written as gbk: f."]);
});
