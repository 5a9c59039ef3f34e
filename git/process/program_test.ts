import assert from "node:assert/strict";
import { test } from "node:test";
import { isInstallerStub } from "./program.ts";

test("isInstallerStub() knows the git of a Mac without the developer tools, and asks only there", () => {
  assert.equal(isInstallerStub("/usr/bin/git", "darwin", () => false), true);
  assert.equal(isInstallerStub("/usr/bin/git", "darwin", () => true), false);
  assert.equal(isInstallerStub("/opt/homebrew/bin/git", "darwin", assert.fail), false);
  assert.equal(isInstallerStub("/usr/bin/git", "linux", assert.fail), false);
});
