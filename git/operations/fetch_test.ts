import assert from "node:assert/strict";
import { test } from "node:test";
import type { FetchResult } from "../mod.ts";
import { failure, TestRepo } from "../testing/test_repo.ts";

const changes = ({ remotes }: FetchResult) =>
  remotes.flatMap(({ refs }) => refs.items.map(({ name, kind }) => `${name} ${kind}`)).sort();

test("fetch() reports each ref, and where the branch now stands", async () => {
  const { repo, remote } = TestRepo.withRemote();
  const colleague = remote.clone();
  colleague.commit("second");
  colleague.git("tag", "v1");
  colleague.git("push", "origin", "main", "main:side", "v1");
  const git = await repo.open();
  const result = await git.fetch();
  assert.deepEqual(changes(result), ["origin/main updated", "origin/side new", "v1 new"]);
  assert.partialDeepStrictEqual(result, { upstream: { ahead: 0, behind: 1 }, snapshot: null });
  assert.deepEqual(changes(await git.fetch()), []);
});

test("fetch() prunes by default, and keeps what pruned and rewritten branches held", async () => {
  const { repo, remote } = TestRepo.withRemote();
  const colleague = remote.clone();
  const publish = (branch: string, content: string) => {
    colleague.git("checkout", "--detach", "main");
    const hash = colleague.commit(content, { work: content });
    colleague.git("push", "--force", "origin", `HEAD:refs/heads/${branch}`);
    repo.git("fetch");
    return hash;
  };
  const hashes = [
    publish("gone", "only in the reflog"),
    publish("gone", "tip"),
    publish("kept", "old"),
  ];
  remote.git("branch", "-D", "gone");
  remote.git("branch", "-f", "kept", "main");
  const git = await repo.open();
  repo.git("config", "fetch.prune", "true");
  assert.deepEqual(changes(await git.fetch({ prune: false })), ["origin/kept forced"]);
  assert.deepEqual(changes(await git.fetch()), ["origin/gone pruned"]);
  repo.git("reflog", "expire", "--expire=now", "--all");
  repo.git("gc", "--prune=now");
  for (const hash of hashes) repo.git("cat-file", "-e", `${hash}:work`);
});

test("fetch() never deletes or moves a local tag, branch or snapshot, whatever is configured", async () => {
  const { repo, remote } = TestRepo.withRemote();
  remote.git("tag", "shared", "main");
  repo.commit("second");
  for (const tag of ["shared", "local"]) repo.git("tag", tag);
  repo.git("branch", "unpushed");
  const git = await repo.open();
  await git.reset();
  const before = repo.git("for-each-ref");
  repo.git("config", "fetch.pruneTags", "true");
  repo.git("config", "remote.origin.pruneTags", "true");
  for (const refspec of ["+refs/tags/*:refs/tags/*", "+refs/*:refs/*"]) {
    repo.git("config", "--add", "remote.origin.fetch", refspec);
    await git.fetch();
    assert.equal(repo.git("for-each-ref"), before);
  }
});

test("fetch() respects a clone of one branch", async () => {
  const { remote } = TestRepo.withRemote();
  const git = await remote.clone("--single-branch").open();
  remote.git("branch", "other", "main");
  assert.deepEqual(changes(await git.fetch()), []);
});

test("fetch() goes on past a remote that fails, and fails only if all do", async () => {
  const repo = TestRepo.create({ a: "" });
  const git = await repo.open();
  await failure(git.fetch({ all: true }), "E_GIT_NO_REMOTE");
  repo.git("remote", "add", "broken", repo.path("missing"));
  repo.git("remote", "add", "good", TestRepo.withRemote().remote.root);
  await failure(git.fetch(), "E_GIT_NO_REMOTE", /broken, good/);
  await failure(git.fetch({ remote: "--upload-pack=x" }), "E_GIT_NO_REMOTE");
  await failure(git.fetch({ remote: "broken" }), "E_GIT_NETWORK");
  const result = await git.fetch({ all: true });
  assert.deepEqual(result.remotes.map(({ error }) => error?.code), ["E_GIT_NETWORK", undefined]);
  assert.deepEqual(changes(result), ["good/main new"]);
  repo.git("remote", "set-url", "good", repo.path("missing"));
  await failure(git.fetch({ all: true }), "E_GIT_NETWORK", /broken: [^]*good: /);
});
