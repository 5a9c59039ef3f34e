import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import type { Loss } from "../mod.ts";
import { pathsOf } from "../paths.ts";
import { failure, spawnWith, TestRepo } from "../testing/test_repo.ts";

test("commit() commits what is staged, with the message as it was written", async () => {
  const repo = TestRepo.create();
  repo.git("config", "commit.cleanup", "strip");
  repo.stage({ a: "1\n2\n" });
  repo.write({ b: "" });
  const message = "#12 fix `x` $(y) 修复\n\n# not a comment\n--amend";
  const result = await (await repo.open()).commit({ message });
  assert.equal(repo.git("log", "--format=%B"), message);
  assert.partialDeepStrictEqual(result, {
    commit: {
      hash: repo.head(),
      shortHash: repo.head().slice(0, 7),
      subject: "#12 fix `x` $(y) 修复",
    },
    branch: "main",
    amended: null,
    files: { items: [{ path: "a", kind: "added", added: 2, removed: 0 }], total: 1 },
  });
  assert.deepEqual(result.warnings, []);
});

test("commit() refuses no message and no changes, unless an empty commit is asked for", async () => {
  const repo = TestRepo.create({ a: "1", clean: "" });
  repo.write({ a: "2" });
  const git = await repo.open();
  await repo.refuses(() => git.commit({ message: " \n" }), "E_GIT_ARGUMENT");
  await repo.refuses(() => git.commit({ message: "m" }), "E_GIT_NOTHING_STAGED");
  await repo.refuses(() => git.commit({ message: "m", paths: ["clean"] }), "E_GIT_NOTHING_STAGED");
  await repo.refuses(() => git.commit({ message: "m", paths: [] }), "E_GIT_ARGUMENT");
  assert.equal((await git.commit({ message: "m", allowEmpty: true })).files.total, 0);
  await failure(git.commit({ message: "m", amend: true }), "E_GIT_NOTHING_STAGED", /allowEmpty/);
});

test("commit() of paths takes new files, and leaves other staged work staged", async () => {
  const repo = TestRepo.create({ "[id].ts": "1", "i.ts": "1", gone: "g", old: "moved content" });
  repo.stage({ "i.ts": "2", "[id].ts": "staged only" });
  repo.git("mv", "old", "renamed");
  repo.write({ "[id].ts": "3", "dir/new": "n", gone: null });
  const git = await repo.open();
  const request = { message: "m", paths: ["[id].ts", "dir", "gone", "renamed"] };
  await repo.refuses(() => git.commit(request), "E_GIT_CONFIRM", /^\[id\]\.ts is partly staged/);
  const result = await git.commit({ ...request, confirm: true });
  assert.deepEqual(pathsOf(result.files.items), ["[id].ts", "dir/new", "gone", "renamed"]);
  assert.equal(repo.short(), "M  i.ts");
  const [, snapshot] = /^\[id\]\.ts was partly staged.* (refs\S+)\.$/.exec(result.warnings[0])!;
  assert.equal(repo.git("show", `${snapshot}:index/0/[id].ts`), "staged only");
});

test("commit() of paths works first, and when a file and a folder swap", async () => {
  const repo = TestRepo.create();
  repo.write({ file: "1", "folder/a": "2" });
  const git = await repo.open();
  await git.commit({ message: "first", paths: ["."] });
  repo.write({ file: null, folder: null });
  repo.write({ "file/a": "3", folder: "4" });
  await git.commit({ message: "swap", paths: ["file", "folder"] });
  assert.equal(repo.git("ls-tree", "-r", "--name-only", "HEAD"), "file/a\nfolder");
  assert.equal(repo.short(), "");
});

test("commit() of paths never tracks again a file that was untracked on purpose", async () => {
  const repo = TestRepo.create({ ".env": "KEY=old" });
  repo.git("rm", "--cached", ".env");
  repo.write({ ".env": "KEY=secret", ".gitignore": ".env\n" });
  const git = await repo.open();
  await repo.refuses(() => git.commit({ message: "m", paths: ["."] }), "E_GIT_PATH", /\.env/);
});

test("commit() of a folder takes only what a status shows, and of no changes takes nothing", async () => {
  const repo = TestRepo.create({ "dir/settings": "shared", "dir/code": "1", other: "1" });
  repo.git("update-index", "--assume-unchanged", "dir/settings");
  repo.write({ "dir/settings": "my password", "dir/code": "2" });
  repo.stage({ other: "2" });
  const git = await repo.open();
  const request = { message: "m", paths: ["dir"] };
  assert.deepEqual(pathsOf((await git.commit(request)).files.items), ["dir/code"]);
  assert.deepEqual(pathsOf((await git.commit({ ...request, amend: true })).files.items), [
    "dir/code",
  ]);
  assert.equal((await git.commit({ ...request, allowEmpty: true })).files.total, 0);
  assert.equal(repo.short(), "M  other");
});

test("commit() concludes a merge whole or not at all", async () => {
  const repo = TestRepo.conflicted("merge");
  const git = await repo.open();
  await repo.refuses(() => git.commit({ message: "m" }), "E_GIT_CONFLICTS", /a\.txt/);
  repo.git("add", "a.txt");
  await repo.refuses(() => git.commit({ message: "m", amend: true }), "E_GIT_IN_PROGRESS");
  await repo.refuses(() => git.commit({ message: "m", paths: ["a.txt"] }), "E_GIT_IN_PROGRESS");
  await repo.refuses(() => git.commit({ message: "merge" }), "E_GIT_CONFIRM", /a\.txt:1/);
  const { warnings, files } = await git.commit({ message: "merge", confirm: true });
  assert.deepEqual([warnings, files.total], [["Conflict markers remain at a.txt:1."], 1]);
  assert.equal(repo.head("HEAD^2"), repo.head("other"));
});

test("commit() concludes a merge that keeps our side, and warns when detached", async () => {
  const repo = TestRepo.conflicted("merge");
  repo.stage({ "a.txt": "ours\n" });
  const git = await repo.open();
  await git.commit({ message: "merge" });
  repo.git("checkout", "--detach");
  const { branch, warnings } = await git.commit({ message: "m", allowEmpty: true });
  assert.equal(branch, null);
  assert.match(warnings[0], /detached/);
});

test("commit() returns a failed hook's words, and leaves the index as it was", async () => {
  const repo = TestRepo.create({ a: "1" });
  repo.write({ a: "2", new: "" });
  const git = await repo.open();
  for (const name of ["commit-msg", "pre-commit"]) {
    repo.hook(
      name,
      `echo ${name} start; seq 9999; echo 'fatal: Authentication failed' >&2; exit 128`,
    );
    const error = await repo.refuses(
      () => git.commit({ message: "m", paths: ["a", "new"] }),
      "E_GIT_HOOK",
      new RegExp(`nothing was committed[^]*${name} start[^]*left out[^]*Authentication failed$`),
    );
    assert.ok(error.message.length < 7000);
  }
});

test("commit() reads back what hooks made of it; their globs work, their daemons stay", async () => {
  const repo = TestRepo.create({ a: "1" });
  repo.hook("pre-commit", "echo made > made.gen; git add '*.gen'");
  repo.hook("commit-msg", 'echo rewritten > "$1"');
  repo.hook("post-commit", "sleep 5 &");
  repo.stage({ a: "2" });
  const { commit, files } = await (await repo.open({ commitTimeoutMs: 4000 })).commit({
    message: "m",
  });
  assert.deepEqual([commit.subject, pathsOf(files.items)], ["rewritten", ["a", "made.gen"]]);
});

test("commit() never invents an identity and never drops a signature", async () => {
  const repo = TestRepo.create({ a: "1" });
  repo.stage({ a: "2" });
  const git = await repo.open();
  repo.git("config", "commit.gpgSign", "true");
  repo.git("config", "gpg.program", "false");
  await repo.refuses(() => git.commit({ message: "m" }), "E_GIT_SIGNING");
  repo.git("config", "--remove-section", "user");
  const error = await repo.refuses(() => git.commit({ message: "m" }), "E_GIT_IDENTITY");
  assert.doesNotMatch(error.message, /git config/);
  await git.reset({ mode: "hard", confirm: true }); // A snapshot needs neither.
});

test("commit() amends freely until the commit is pushed", async () => {
  const { repo } = TestRepo.withRemote();
  const git = await repo.open();
  const amend = { message: "better", amend: true };
  await repo.refuses(() => git.commit(amend), "E_GIT_CONFIRM", /origin\/main[^]*first/);
  const confirmed = { ...amend, confirm: true };
  await repo.refuses(() => git.commit({ ...confirmed, approve: () => false }), "E_GIT_DECLINED");
  const losses: Loss[] = [];
  const approve = (loss: Loss) => losses.push(loss) > 0;
  const pushed = repo.head();
  assert.equal((await git.commit({ ...confirmed, approve })).amended, pushed);
  await git.commit({ ...amend, message: "best", approve });
  assert.deepEqual(losses.map(({ action }) => action), ["amend-pushed"]);
  assert.equal(repo.git("log", "--format=%s"), "best");
});

test("commit() ends a slow hook's whole group, and tells a timeout from a cancellation", async () => {
  const repo = TestRepo.create({ a: "1" });
  repo.write({ a: "2", new: "" });
  repo.hook("pre-commit", "touch .git/started; (sleep 1; touch .git/survived) & sleep 30");
  const git = await repo.open();
  const request = { message: "m", paths: ["a", "new"] };
  const controller = new AbortController();
  const cancelled = failure(
    git.commit({ ...request, signal: controller.signal }),
    "E_GIT_CANCELLED",
  );
  while (!repo.has(".git/started")) await sleep(10);
  controller.abort();
  assert.match((await cancelled).message, /Nothing was committed/);
  const hurried = git.with({ commitTimeoutMs: 400 });
  await repo.refuses(
    () => hurried.commit(request),
    "E_GIT_TIMEOUT",
    /400 ms.*Nothing was committed/,
  );
  await sleep(1000);
  assert.ok(!repo.has(".git/survived") && !repo.has(".git/index.lock"));
  assert.equal(repo.short(), " M a\n?? new");
});

test("commit() says so when it landed before it was stopped", async () => {
  const repo = TestRepo.create({ a: "1" });
  repo.write({ new: "" });
  repo.hook("post-commit", "touch .git/started; sleep 30");
  const controller = new AbortController();
  const call = (await repo.open()).commit({
    message: "m",
    paths: ["new"],
    signal: controller.signal,
  });
  const stopped = failure(call, "E_GIT_CANCELLED", /the commit was made/);
  while (!repo.has(".git/started")) await sleep(10);
  controller.abort();
  assert.ok((await stopped).message.includes(repo.head().slice(0, 12)));
  assert.equal(repo.short(), "");
});

test("commit() gives the signing program no terminal to prompt on", async () => {
  const repo = TestRepo.create({ a: "1" });
  repo.stage({ a: "2" });
  repo.hook("signer", 'echo "$GPG_TTY" > .git/terminal; exit 2');
  repo.git("config", "commit.gpgSign", "true");
  repo.git("config", "gpg.program", repo.path(".git/hooks/signer"));
  const git = await repo.open({ spawn: spawnWith({ GPG_TTY: "the user's terminal" }) });
  await repo.refuses(() => git.commit({ message: "m" }), "E_GIT_SIGNING");
  assert.equal(repo.read(".git/terminal"), "\n");
});

test("commit() of paths leaves nothing staged that would take back a hook's changes", async () => {
  const repo = TestRepo.create({ a: "1", generated: "1", other: "1" });
  repo.hook("pre-commit", "echo tidy | tee a generated > made; git add a generated made");
  repo.stage({ other: "2" });
  repo.write({ a: "untidy" });
  const { warnings } = await (await repo.open()).commit({ message: "m", paths: ["a"] });
  assert.deepEqual(warnings, ["A hook changed a, generated, made."]);
  assert.equal(repo.short(), "M  other");
  assert.equal(repo.git("show", "refs/handtools/main/index/1:index/0/a"), "untidy");
});

test("commit() of paths keeps staged what git passes over", async () => {
  const repo = TestRepo.create({ script: "1", sparse: "1" });
  repo.git("config", "core.fileMode", "false");
  repo.git("update-index", "--chmod=+x", "script");
  repo.stage({ sparse: "2" });
  repo.git("update-index", "--skip-worktree", "sparse");
  repo.write({ sparse: null, new: "" });
  const { warnings } = await (await repo.open()).commit({ message: "m", paths: ["."] });
  assert.doesNotMatch(warnings.join(), /hook/);
  assert.match(repo.git("ls-files", "--stage", "script"), /^100755/);
  assert.equal(repo.git("show", ":sparse"), "2");
});

test("commit() leads through a stopped merge, cherry-pick or rebase", async () => {
  const picking = TestRepo.conflicted("cherry-pick");
  picking.stage({ "a.txt": "ours\n" });
  const pick = (await picking.open()).commit;
  await failure(pick({ message: "m", paths: ["a.txt"] }), "E_GIT_IN_PROGRESS", /without `paths`/);
  await failure(pick({ message: "m" }), "E_GIT_NOTHING_STAGED", /cherry-pick --skip/);

  const repo = TestRepo.conflicted("rebase");
  repo.stage({ "a.txt": "resolved\n" });
  const git = await repo.open();
  await repo.refuses(() => git.commit({ message: "m", amend: true }), "E_GIT_IN_PROGRESS");
  assert.match((await git.commit({ message: "m" })).warnings[0], /git rebase --continue/);
  await git.commit({ message: "resolved", amend: true });
  await failure(git.push(), "E_GIT_IN_PROGRESS", /git rebase --continue/);
  repo.git("rebase", "--continue");
  repo.git("-c", "sequence.editor=sed -i.old s/^pick/edit/", "rebase", "-i", "HEAD~");
  await git.commit({ message: "edited", amend: true });
  assert.equal(repo.git("log", "--format=%s"), "edited\ntheirs\nfirst");
});

test("commit() refuses new conflict markers however they come, and no others", async () => {
  const conflict = "a\n<<<<<<< HEAD\nb\n=======\nc\n>>>>>>> side\n";
  const repo = TestRepo.create({ ".gitattributes": "lock -diff\n", fixture: conflict, a: "" });
  const git = await repo.open();
  const files = { a: conflict.replaceAll("\n", "\r\n"), lock: conflict, "新 [file]": conflict };
  for (const [name, content] of Object.entries(files)) {
    repo.write({ [name]: content });
    const refused = (options = {}) =>
      repo.refuses(() => git.commit({ message: "m", ...options }), "E_GIT_CONFIRM", /:2\./);
    await refused({ paths: ["."] });
    repo.git("add", ".");
    repo.write({ [name]: "clean on disk" });
    await refused();
    await refused({ amend: true });
    repo.git("reset", "--hard");
  }
  repo.git("mv", "fixture", "moved");
  repo.stage({ moved: `${conflict}more\n`, README: "License\n=======\n" });
  assert.deepEqual((await git.commit({ message: "m" })).warnings, []);
});

test("commit() gives hooks the user's locale", async () => {
  const repo = TestRepo.create({ a: "" });
  repo.hook("commit-msg", `head -1 "$1" | grep -qE '^.{1,50}$'`);
  const git = await repo.open({ spawn: spawnWith({ LC_ALL: "C.UTF-8" }) });
  const commit = (length) => git.commit({ message: "改".repeat(length), allowEmpty: true });
  await commit(20);
  await failure(commit(51), "E_GIT_HOOK");
});

test("commit() warns of a message whose line breaks were escaped", async () => {
  const git = await TestRepo.create({ a: "" }).open();
  const warned = async (message) => (await git.commit({ message, allowEmpty: true })).warnings;
  assert.match((await warned("Fix it\\n\\nBecause."))[0], /literal \\n/);
  assert.deepEqual(await warned("Accept \\n\n\nAlso \\n\\n."), []);
});
