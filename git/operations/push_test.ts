import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { test } from "node:test";
import { inspect } from "node:util";
import { failure, spawnWith, TestRepo } from "../testing/test_repo.ts";

const FORCE = { force: true, confirm: true };
const refsOf = (repo: TestRepo) => repo.git("for-each-ref", "--format=%(refname)").split("\n");

test("push() sends one branch under its own name, and sets the upstream once", async () => {
  const { repo, remote } = TestRepo.withRemote();
  repo.git("checkout", "-b", "feature");
  repo.git("tag", "-a", "-m", "note", "v1");
  repo.git("config", "push.followTags", "true");
  repo.git("config", "remote.origin.mirror", "true");
  remote.hook("post-receive", "echo Open a request at https://example.com/new");
  const git = await repo.open();
  await git.reset(); // Leaves a snapshot, which must stay here.
  assert.partialDeepStrictEqual(await git.push(), {
    remote: "origin",
    refs: { items: [{ name: "feature", kind: "new" }] },
    upstreamSet: "origin/feature",
    message: "Open a request at https://example.com/new",
  });
  assert.deepEqual(refsOf(remote), ["refs/heads/feature", "refs/heads/main"]);
  repo.git("branch", "--set-upstream-to=origin/main");
  repo.commit("second");
  const again = await git.push();
  assert.deepEqual([again.refs.items[0].kind, again.upstreamSet], ["updated", null]);
  assert.notEqual(remote.head("main"), repo.head());
  assert.equal((await git.push()).refs.items[0].kind, "up-to-date");
});

test("push() lets no argument or setting spell a force or a deletion", async () => {
  const { repo, remote } = TestRepo.withRemote();
  const pushed = repo.head();
  repo.git("commit", "--amend", "-m", "rewritten");
  repo.git("config", "remote.origin.push", "+refs/heads/*:refs/heads/*");
  const git = await repo.open();
  for (const branch of ["+main", ":main", "main:other", "--delete", "*", "HEAD~0"]) {
    await repo.refuses(() => git.push({ branch }), "E_GIT_ARGUMENT");
  }
  await failure(git.push({ branch: "nope" }), "E_GIT_REVISION");
  for (const name of ["--mirror", remote.root, "https://me:hunter2@example.com/r"]) {
    const error = await failure(git.push({ remote: name }), "E_GIT_NO_REMOTE", /one of: origin\.$/);
    assert.doesNotMatch(error.message, /hunter2/);
  }
  const error = await failure(git.push({ confirm: true }), "E_GIT_REJECTED", /non-fast-forward/);
  assert.partialDeepStrictEqual(error.refs, [{ name: "main", kind: "rejected" }]);
  assert.equal(remote.head("main"), pushed);
});

test("push() needs a commit, a branch and a remote", async () => {
  const repo = TestRepo.create();
  const git = await repo.open();
  await failure(git.push(), "E_GIT_REVISION");
  repo.commit("first");
  await failure(git.push(), "E_GIT_NO_REMOTE");
  repo.git("remote", "add", "only", TestRepo.create(undefined, "--bare").root);
  repo.git("checkout", "--detach");
  await failure(git.push(), "E_GIT_DETACHED");
  assert.equal((await git.push({ branch: "main" })).remote, "only");
});

test("push() forces over its own commits, once confirmed, and keeps them", async () => {
  const { repo, remote } = TestRepo.withRemote();
  const replaced = repo.head();
  repo.git("commit", "--amend", "-m", "rewritten");
  const git = await repo.open();
  await repo.refuses(
    () => git.push({ force: true }),
    "E_GIT_CONFIRM",
    /1 commit from origin\/main\.\n1 commit: \w+ first/,
  );
  await repo.refuses(() => git.push({ ...FORCE, approve: () => false }), "E_GIT_DECLINED");
  const { refs, dropped, snapshot } = await git.push(FORCE);
  assert.deepEqual([refs.items[0].kind, dropped.items[0].hash], ["forced", replaced]);
  assert.equal(repo.head(`${snapshot}^`), replaced);
  assert.equal(remote.head("main"), repo.head());
  repo.git("branch", "fresh");
  assert.equal((await git.push({ ...FORCE, branch: "fresh" })).refs.items[0].kind, "new");
});

test("push() never forces over a colleague's commit: unfetched, fetched or just pushed", async () => {
  const { repo, remote } = TestRepo.withRemote();
  const colleague = remote.clone();
  repo.git("commit", "--amend", "-m", "rewritten");
  const git = await repo.open();
  const approve = () => {
    colleague.commit("their work");
    colleague.git("push");
    repo.git("fetch"); // An editor's background fetch would satisfy a lease that is not pinned.
    return true;
  };
  await failure(git.push({ ...FORCE, approve }), "E_GIT_REJECTED", /stale info/);
  await repo.refuses(() => git.push(FORCE), "E_GIT_UNSEEN_COMMITS", /their work/);
  colleague.commit("more");
  colleague.git("push");
  await repo.refuses(() => git.push(FORCE), "E_GIT_UNSEEN_COMMITS", /never fetched/);
  repo.git("config", "remote.origin.pushurl", remote.root);
  await repo.refuses(() => git.push(FORCE), "E_GIT_UNSEEN_COMMITS");
  assert.equal(remote.head("main"), colleague.head());
});

test("push() sends tags, reports each, and never forces one", async () => {
  const { repo, remote } = TestRepo.withRemote();
  const git = await repo.open();
  assert.equal((await git.push({ tags: true })).refs.total, 0);
  for (const tag of ["v1", "v2"]) repo.git("tag", tag);
  await git.push({ branch: "v1" });
  assert.deepEqual(refsOf(remote), ["refs/heads/main", "refs/tags/v1"]);
  const first = repo.head();
  repo.commit("second");
  repo.git("tag", "-f", "v1");
  await failure(git.push({ ...FORCE, tags: true }), "E_GIT_ARGUMENT");
  await failure(git.push({ ...FORCE, branch: "v1" }), "E_GIT_ARGUMENT");
  await failure(
    git.push({ tags: true }),
    "E_GIT_REJECTED",
    /v1: rejected \(already exists\)\nv2: new/,
  );
  assert.deepEqual([remote.head("v1"), remote.head("main")], [first, first]);
});

test("push() reports a hook's refusal on either side", async () => {
  const { repo, remote } = TestRepo.withRemote();
  repo.commit("second");
  const git = await repo.open();
  remote.hook("pre-receive", "echo protected branch; exit 1");
  await failure(git.push(), "E_GIT_REJECTED", /hook declined[^]*protected branch/);
  repo.hook("pre-push", "echo 'error: tests failed'; echo 'error: in a.ts' >&2; exit 1");
  await failure(git.push(), "E_GIT_HOOK", /tests failed[^]*in a\.ts/);
});

test("push() and fetch() never prompt and never show a password", async () => {
  let stall = false;
  const server = createServer((request, response) => {
    if (stall) return;
    const sent = request.headers.authorization;
    if (!sent) return response.writeHead(401, { "www-authenticate": 'Basic realm="r"' }).end();
    response.writeHead(403, { "content-type": "text/plain" }).end(
      `Bad: ${atob(sent.slice(6))} ${sent}`,
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
    const repo = TestRepo.create({ a: "" });
    repo.hook("ask", `touch ${repo.path("asked")}; sleep 30`);
    const ask = repo.path(".git/hooks/ask");
    repo.git("config", "core.askPass", ask);
    repo.git("remote", "add", "origin", `http://${host}/r.git`);
    const git = await repo.open({
      spawn: spawnWith({ GIT_ASKPASS: ask, SSH_ASKPASS: ask, GIT_TRACE: "1" }),
    });
    await failure(git.push(), "E_GIT_AUTH");
    assert.ok(!repo.has("asked"));
    repo.git("remote", "set-url", "origin", `http://me:hunter2%21@${host}/r.git`);
    for (const call of [git.push, git.fetch, () => git.push(FORCE)]) {
      const shown = inspect(await failure(call(), "E_GIT_AUTH", /Bad: /));
      assert.ok(!shown.includes("hunter2") && !shown.includes(btoa("me:hunter2!")), shown);
    }
    stall = true;
    await failure(git.with({ networkTimeoutMs: 500 }).push(), "E_GIT_TIMEOUT", /may have landed/);
  } finally {
    server.close().closeAllConnections();
  }
});

test("push() uses the user's own ssh command, with no terminal to prompt on", async () => {
  const repo = TestRepo.create({ a: "" });
  repo.hook(
    "ssh",
    'read x </dev/tty || echo "$SSH_ASKPASS_REQUIRE: Permission denied (publickey)." >&2; exit 255',
  );
  repo.git("config", "core.sshCommand", repo.path(".git/hooks/ssh"));
  repo.git("remote", "add", "origin", "git@host.invalid:r.git");
  await failure((await repo.open()).push(), "E_GIT_AUTH", /never: Permission denied/);
});

test("push() gives a branch made from origin/main its own upstream, unless that is meant", async () => {
  const { repo } = TestRepo.withRemote();
  const git = await repo.open();
  repo.git("checkout", "-b", "feature", "origin/main");
  repo.commit("second");
  assert.equal((await git.push()).upstreamSet, "origin/feature");
  assert.equal((await git.status()).upstream.ahead, 0);
  repo.git("config", "push.default", "current");
  repo.git("checkout", "-b", "follower", "origin/main");
  assert.equal((await git.push()).upstreamSet, null);
});

test("push() advises a merge for a colleague's commits, but not for rewritten ones", async () => {
  const { repo, remote } = TestRepo.withRemote();
  const git = await repo.open();
  repo.git("commit", "--amend", "-m", "rewritten");
  await failure(git.push(), "E_GIT_REJECTED", /a merge would bring them back/);
  const colleague = remote.clone();
  colleague.commit("their work");
  colleague.git("push");
  await failure(git.push(), "E_GIT_REJECTED", /Fetch, merge/);
  await git.fetch();
  await failure(git.push(), "E_GIT_REJECTED", /Fetch, merge/);
});
