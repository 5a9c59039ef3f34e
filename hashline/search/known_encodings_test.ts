import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { refused, setUp } from "../testing/fixture.ts";

const hex = (text) => Buffer.from(text, "hex");
const everywhere = (old_string, new_string) => [{ old_string, new_string, replace_all: true }];
const paths = ({ files }) => files.map(({ path }) => path);

test("a search or replacement in a folder takes each file in the encoding it was read in", async () => {
  const { workspace, root, get } = setUp({
    "z/a.txt": "能\n",
    "z/b.gbk": hex("c4dc0a"),
    "z/c.sjis": hex("780a945c0a"),
    "z/d.txt": "能\n",
    "z/unread": hex("945c0a"),
  });
  await workspace.read("z/b.gbk", { encoding: "gbk" });
  await workspace.read("z/c.sjis", { encoding: "shift_jis" });
  for (const path of [".", "z", "z/", join(root, "z")]) {
    const page = await workspace.grep("能", { path });
    assert.deepEqual(paths(page), ["z/a.txt", "z/b.gbk", "z/c.sjis", "z/d.txt"]);
    assert.deepEqual(page.files[2].rows.map(({ line, text }) => [line, text]), [[2, "能"]]);
    assert.match(page.notices.join(), /^Not UTF-8[^:]*: z\/unread\.$/);
  }
  assert.deepEqual(paths(await workspace.grep("能", { include: "*.gbk" })), ["z/b.gbk"]);
  assert.deepEqual(paths(await workspace.grep("能", { skip: 2, limit: 1 })), ["z/c.sjis"]);
  assert.equal((await workspace.grep("能|x")).totalHits, 5);

  assert.equal((await workspace.edit("z", everywhere("能", "中"))).files.length, 4);
  assert.deepEqual(readFileSync(join(root, "z/b.gbk")), hex("d6d00a"));
  assert.deepEqual(readFileSync(join(root, "z/c.sjis")), hex("780a92860a"));
  assert.equal(get("z/a.txt"), "中\n");
});

test("a file in an encoding that ripgrep lacks is named", async () => {
  const { workspace } = setUp({ dos: hex("820a"), "u.txt": "é\n" });
  await workspace.read("dos", { encoding: "cp437" });
  const page = await workspace.grep("é");
  assert.deepEqual(paths(page), ["u.txt"]);
  assert.match(page.notices.join(), /^Not UTF-8[^:]*: dos\.$/);
});

test("a search that finds nothing names the UTF-16 files without a mark that match", async () => {
  const wide = (text) => Buffer.from(text, "utf16le");
  const { workspace } = setUp({
    "z/le": wide("abc def\n"),
    "z/be": wide("abc def\n").swap16(),
    "z/other": wide("nothing\n"),
  });
  assert.deepEqual((await workspace.grep("abc")).notices, [
    'May match with encoding "utf-16le": z/le.',
    'May match with encoding "utf-16be": z/be.',
  ]);
  const { message } = await refused(workspace.edit("z", everywhere("abc", "x")), "E_NO_MATCH");
  assert.match(message, /"utf-16le": z\/le\./);
  await workspace.read("z/le", { encoding: "utf-16le" });
  assert.deepEqual(paths(await workspace.grep("abc")), ["z/le"]);
});

test("a replacement in a folder says that a withheld file is unchanged", async () => {
  const { workspace } = setUp({ ".git/HEAD": "", "z/.env": "abc\n", "z/a": "abc\n" });
  assert.deepEqual((await workspace.edit("z", everywhere("abc", "x"))).notices, [
    "May hold secrets, so left unchanged unless named: z/.env.",
  ]);
});
