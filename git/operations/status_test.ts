import assert from "node:assert/strict";
import { readFileSync, utimesSync } from "node:fs";
import { test } from "node:test";
import { scratchFolder } from "../../tests/driver/workspace.ts";
import { pathsOf } from "../paths.ts";
import { TestRepo } from "../testing/test_repo.ts";

test("status() groups changes, with both paths of a rename, whatever is configured", async () => {
  const repo = TestRepo.create({ "old name": "content\n", gone: "g\n", both: "1\n" });
  repo.git("config", "status.showUntrackedFiles", "no");
  repo.git("config", "status.renames", "false");
  repo.git("mv", "old name", "新 name");
  repo.stage({ both: "2\n" });
  repo.write({ both: "3\n", gone: null, "new\nline": "", "folder/a": "", "folder/b": "" });
  const status = await (await repo.open()).status();
  assert.deepEqual(status.staged.items, [
    { path: "both", kind: "modified", oldPath: null, submodule: null },
    { path: "新 name", kind: "renamed", oldPath: "old name", submodule: null },
  ]);
  assert.deepEqual(status.unstaged.items.map(({ path, kind }) => `${kind} ${path}`), [
    "modified both",
    "deleted gone",
  ]);
  assert.deepEqual(status.untracked.items, ["folder/", "new\nline"]);
});

test("status() has no HEAD before the first commit, and no branch when detached", async () => {
  const repo = TestRepo.create();
  const git = await repo.open();
  assert.partialDeepStrictEqual(await git.status(), { branch: "main", head: null, upstream: null });
  const head = repo.commit("first");
  repo.git("checkout", "--detach");
  assert.partialDeepStrictEqual(await git.status(), { branch: null, head });
});

test("status() and branches() tell an upstream that is absent, present or gone", async () => {
  const { repo } = TestRepo.withRemote();
  const git = await repo.open();
  const upstream = async () => {
    const { upstream } = await git.status();
    assert.deepEqual((await git.branches()).branches.items[0].upstream, upstream);
    return upstream;
  };
  repo.git("config", "status.aheadBehind", "false");
  repo.commit("ahead");
  assert.deepEqual(await upstream(), { name: "origin/main", gone: false, ahead: 1, behind: 0 });
  repo.git("update-ref", "-d", "refs/remotes/origin/main");
  assert.deepEqual(await upstream(), {
    name: "origin/main",
    gone: true,
    ahead: null,
    behind: null,
  });
  repo.git("branch", "--unset-upstream");
  assert.equal(await upstream(), null);
});

test("status() names the operation, its conflicts and the branch being rebased", async () => {
  for (const operation of ["merge", "rebase", "cherry-pick"] as const) {
    const repo = TestRepo.conflicted(operation);
    repo.git("branch", "--set-upstream-to=other", "main");
    const status = await (await repo.open()).status();
    assert.partialDeepStrictEqual(status, {
      operation,
      branch: "main",
      upstream: { name: "other" },
    });
    assert.deepEqual(status.conflicted.items, [{ path: "a.txt", kind: "both modified" }]);
    assert.equal(status.staged.total + status.unstaged.total, 0);
  }
});

test("status() finds a linked worktree's own state", async () => {
  const main = TestRepo.conflicted("merge");
  const linked = new TestRepo(scratchFolder());
  main.git("worktree", "add", "-b", "side", linked.root, "main");
  const git = await linked.open();
  assert.partialDeepStrictEqual(await git.status(), { branch: "side", operation: null });
  assert.equal((await git.info()).linkedWorktree, true);
  linked.attempt("rebase", "other");
  assert.partialDeepStrictEqual(await git.status(), { branch: "side", operation: "rebase" });
});

test("status() reports how a submodule is dirty", async () => {
  const repo = TestRepo.create({ a: "" });
  repo.git("submodule", "add", TestRepo.create({ inner: "1" }).root, "sub");
  repo.commit("add");
  repo.git("config", "diff.ignoreSubmodules", "all");
  repo.write({ "sub/inner": "2", "sub/new": "" });
  const { unstaged } = await (await repo.open()).status();
  assert.deepEqual(unstaged.items[0].submodule, ["modified content", "untracked content"]);
});

test("status() bounds each list by count and by size", async () => {
  const repo = TestRepo.create();
  repo.write(
    Object.fromEntries(Array.from({ length: 150 }, (_, n) => [`${n}`.padEnd(200, "x"), ""])),
  );
  const git = await repo.open();
  const few = (await git.with({ maxEntries: 3 }).status()).untracked;
  assert.deepEqual([few.items.length, few.total, few.truncated], [3, 150, true]);
  const { untracked } = await git.status();
  assert.ok(untracked.truncated && untracked.items.join("\n").length < 12_000);
});

test("reading never rewrites the index, and never reports a file that was only touched", async () => {
  const binary = new Uint8Array([0, 1, 2]);
  const repo = TestRepo.create({ text: "1\n", binary, changed: "1\n" });
  for (const name of ["text", "binary"]) utimesSync(repo.path(name), 1, 1);
  repo.write({ changed: "2\n" });
  const index = readFileSync(repo.path(".git/index"));
  const git = await repo.open();
  assert.deepEqual(pathsOf((await git.status()).unstaged.items), ["changed"]);
  for (const format of ["patch", "stat", "name-status"] as const) {
    for (const base of [undefined, "HEAD"]) {
      const diff = await git.diff({ format, base });
      assert.deepEqual(pathsOf(diff.files.items), ["changed"]);
      assert.doesNotMatch(diff.patch, /text|binary/);
    }
  }
  assert.deepEqual(readFileSync(repo.path(".git/index")), index);
});
