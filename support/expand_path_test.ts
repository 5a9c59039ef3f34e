import assert from "node:assert/strict";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { expandPath } from "./expand_path.ts";

test("expandPath() expands the home folder and file URLs", () => {
  assert.equal(resolve(expandPath("~")), homedir());
  assert.equal(expandPath("~/a/b"), join(homedir(), "a", "b"));
  assert.equal(expandPath(pathToFileURL("年 #1.md").href), resolve("年 #1.md"));
});

test("expandPath() leaves every other path alone", () => {
  for (const path of ["~a", "./~/a", "a/~", "file:a", "file:///a%2Fb", "$HOME/a", ""]) {
    assert.equal(expandPath(path), path);
  }
});
