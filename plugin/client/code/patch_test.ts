import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import process from "node:process";
import { test } from "node:test";
import { diffLines } from "./line.ts";
import { parseHunks, splitPatch } from "./patch.ts";

function parsePatch(patch, continues) {
  const lines = patch.split("\n");
  return splitPatch(lines, continues)
    .map((part) => ({ ...part, hunks: parseHunks(lines.slice(part.start, part.end)) }));
}

function repository(t) {
  const cwd = mkdtempSync(join(tmpdir(), "patch-"));
  t.after(() => rmSync(cwd, { recursive: true }));
  const config = ["user.name=T", "user.email=t@example.invalid", "core.quotePath=false"];
  const git = (...args) =>
    execFileSync("git", [...config.flatMap((each) => ["-c", each]), ...args], {
      cwd,
      encoding: "utf8",
      stdio: "pipe",
      env: { PATH: process.env.PATH, HOME: cwd },
    });
  git("init", "-b", "main");
  function commit(files) {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(cwd, path)), { recursive: true });
      writeFileSync(join(cwd, path), text);
    }
    git("add", "-A");
    git("commit", "-m", "Change");
  }
  return { cwd, git, commit };
}

const shown = (file) => diffLines(file.hunks).map((l) => [l.oldLine, l.line, l.text]);

test("splitPatch() names every file as git does", { skip: process.platform === "win32" }, (t) => {
  const { cwd, git, commit } = repository(t);
  const names = ["a b/c.txt", "x b/y b/z", 'say "hi"', "tab\there", "中文.md"];
  commit({ ...Object.fromEntries(names.map((name) => [name, "1\n"])), old: "a\nb\n", run: "" });
  git("mv", "old", "new name");
  chmodSync(join(cwd, "run"), 0o755);
  commit({ ...Object.fromEntries(names.map((name) => [name, "2\n"])), "p b/q.bin": "\0" });
  const files = parsePatch(git("diff", "HEAD~"), null);
  assert.deepEqual(
    files.map(({ path }) => path),
    git("diff", "HEAD~", "--name-only", "-z").split("\0").slice(0, -1),
  );
  assert.deepEqual(files.find(({ path }) => path === "run").modeChange, {
    from: "100644",
    to: "100755",
  });
});

test("parseHunks() keeps lines that look like headers, and notes a missing newline", (t) => {
  const { git, commit } = repository(t);
  commit({ a: "keep\r\n-- a/x\r\n" });
  commit({ a: "keep\r\n++ b/y\r\ndiff --git a/z b/z" });
  const [file, ...others] = parsePatch(git("diff", "HEAD~"), null);
  assert.deepEqual([file.path, others], ["a", []]);
  assert.deepEqual(shown(file), [
    [1, 1, "keep"],
    [2, undefined, "-- a/x"],
    [undefined, 2, "++ b/y"],
    [undefined, 3, "diff --git a/z b/z"],
  ]);
  assert.equal(diffLines(file.hunks).at(-1).ending, "none");
});

test("parseHunks() reads the diff of a conflict", (t) => {
  const { git, commit } = repository(t);
  commit({ a: "top\nbase\n" });
  git("branch", "other");
  commit({ a: "top\nours\n" });
  git("switch", "other");
  commit({ a: "top\ntheirs\n" });
  assert.throws(() => git("merge", "main"));
  const [file] = parsePatch(git("diff"), null);
  assert.equal(file.path, "a");
  assert.deepEqual(
    diffLines(file.hunks).map(({ line, text }) => `${line} ${text}`),
    ["1 top", "2 <<<<<<< HEAD", "3 theirs", "4 =======", "5 ours", "6 >>>>>>> main"],
  );
});

test("parseHunks() gives no numbers to a page that starts inside a hunk", () => {
  const [file] = parsePatch("+++ x\n@@ -9 +10 @@ main()\n-a\n", "f.c");
  assert.equal(file.path, "f.c");
  assert.deepEqual(shown(file), [
    [undefined, undefined, "++ x"],
    [undefined, undefined, "main()"],
    [9, undefined, "a"],
  ]);
});
