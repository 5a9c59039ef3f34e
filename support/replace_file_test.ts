import assert from "node:assert/strict";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { replaceFile } from "./replace_file.ts";

function inFolder(body) {
  return async () => {
    const folder = fs.mkdtempSync(join(tmpdir(), "replace-file-"));
    try {
      await body((name = "") => join(folder, name));
    } finally {
      fs.rmSync(folder, { recursive: true });
    }
  };
}

test(
  "replaceFile() swaps in a new file with the old one's mode",
  inFolder(async (at) => {
    fs.writeFileSync(at("run.sh"), "old");
    fs.chmodSync(at("run.sh"), 0o775);
    const reader = fs.openSync(at("run.sh"), "r");
    await replaceFile(at("run.sh"), ["ne", "w"].map((piece) => new TextEncoder().encode(piece)));
    assert.equal(fs.readFileSync(reader, "utf8"), "old");
    fs.closeSync(reader);
    assert.equal(fs.readFileSync(at("run.sh"), "utf8"), "new");
    assert.equal(fs.statSync(at("run.sh")).mode & 0o777, 0o775);
    assert.deepEqual(fs.readdirSync(at()), ["run.sh"]);
  }),
);

test(
  "replaceFile() writes through links, dangling ones included",
  inFolder(async (at) => {
    fs.symlinkSync("real", at("link"));
    for (const text of ["created", "replaced"]) {
      await replaceFile(at("link"), text);
      assert.equal(fs.readlinkSync(at("link")), "real");
      assert.equal(fs.readFileSync(at("real"), "utf8"), text);
    }
  }),
);

test(
  "replaceFile() leaves everything as it was when it fails",
  inFolder(async (at) => {
    fs.mkdirSync(at("folder"));
    fs.writeFileSync(at("file"), "old");
    await assert.rejects(replaceFile(at("folder"), "new"), { code: "EISDIR" });
    await assert.rejects(replaceFile(at("file"), [new Uint8Array(1), null]));
    fs.chmodSync(at("file"), 0o444);
    await assert.rejects(replaceFile(at("file"), "new"), { code: "EACCES" });
    assert.equal(fs.readFileSync(at("file"), "utf8"), "old");
    assert.deepEqual(fs.readdirSync(at()).sort(), ["file", "folder"]);
  }),
);
