import assert from "node:assert/strict";
import { test } from "node:test";
import { isIgnored, parseIgnoreFile } from "./gitignore.ts";

const ignores = (pattern: string, path: string) =>
  isIgnored(parseIgnoreFile(pattern, "/root/", false), `/root/${path}`, false);

test("isIgnored() answers for many wildcards against the longest name", () => {
  for (const step of ["*a", "*?", "*[ac]", "*aa"]) {
    assert.equal(ignores(`${step.repeat(40)}*b`, "a".repeat(255)), false);
    assert.equal(ignores(`${step.repeat(40)}*b`, `${"a".repeat(254)}b`), true);
  }
});

test("isIgnored() answers for many folder wildcards against a deep path", () => {
  for (const step of ["**/a/", "**/*a*/"]) {
    assert.equal(ignores(`${step.repeat(30)}b`, `${"a/".repeat(100)}c`), false);
    assert.equal(ignores(`${step.repeat(30)}b`, `${"a/".repeat(100)}b`), true);
  }
});
