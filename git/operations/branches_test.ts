import assert from "node:assert/strict";
import { test } from "node:test";
import { TestRepo } from "../testing/test_repo.ts";

test("branches() puts the current one first, and omits origin/HEAD", async () => {
  const repo = TestRepo.withRemote().remote.clone();
  repo.git("branch", "alpha");
  repo.git("tag", "alpha");
  const git = await repo.open();
  const names = async (all: boolean) =>
    (await git.branches({ all })).branches.items.map((it) => [it.name, it.current, it.remote]);
  assert.deepEqual(await names(false), [["main", true, false], ["alpha", false, false]]);
  assert.deepEqual((await names(true)).slice(2), [["origin/main", false, true]]);
  const { branches } = await git.with({ maxEntries: 1 }).branches();
  assert.partialDeepStrictEqual(branches, { items: [{ name: "main" }], total: 2, truncated: true });
});

test("branches() shows a branch without commits, and a detached HEAD", async () => {
  const repo = TestRepo.create();
  const git = await repo.open();
  assert.deepEqual((await git.branches()).branches.items, [
    { name: "main", current: true, remote: false, hash: null, upstream: null },
  ]);
  const head = repo.commit("first");
  repo.git("checkout", "--detach");
  const { branches, detached } = await git.branches();
  assert.deepEqual([detached, branches.items[0].current], [head, false]);
});
