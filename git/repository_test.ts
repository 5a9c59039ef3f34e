import assert from "node:assert/strict";
import { chmodSync, symlinkSync, unlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join, relative } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { scratchFolder } from "../tests/driver/workspace.ts";
import { openRepository } from "./mod.ts";
import { gitFolders } from "./process/program.ts";
import { pathsOf } from "./paths.ts";
import { failure, gitIsAtLeast, spawnWith, TestRepo } from "./testing/test_repo.ts";

test("openRepository() tells a missing folder, no repository and a bare one apart", async () => {
  const folder = scratchFolder({ file: "" });
  for (const path of [folder, join(folder, "missing"), join(folder, "file")]) {
    await failure(openRepository(path, { spawn: spawnWith() }), "E_GIT_NO_REPO");
  }
  const { repo, remote } = TestRepo.withRemote();
  repo.commit("second", { "a.txt": "two\n" });
  repo.git("push");
  const bare = await remote.open();
  assert.equal((await bare.info()).bare, true);
  assert.equal((await bare.log({ path: "a.txt" })).commits.length, 2);
  assert.match((await bare.diff({ base: "HEAD~", target: "HEAD" })).patch, /^\+two$/m);
  const calls = [bare.status, bare.diff, bare.reset, bare.undoReset];
  for (const call of calls) await failure(call(), "E_GIT_BARE");
  await failure(bare.stage({ paths: ["a.txt"] }), "E_GIT_BARE");
  await failure(bare.commit({ message: "m" }), "E_GIT_BARE");
});

test("openRepository() explains dubious ownership and does not hand out the command", {
  skip: !gitIsAtLeast("2.36"),
}, async () => {
  const repo = TestRepo.create({ a: "" });
  const spawn = spawnWith({ GIT_TEST_ASSUME_DIFFERENT_OWNER: "1" });
  const error = await repo.refuses(
    () => repo.open({ spawn }),
    "E_GIT_OWNERSHIP",
    /safe\.directory/,
  );
  assert.doesNotMatch(error.message, /git config --global/);
});

test("openRepository() names a missing or old git, and a bad limit", async () => {
  const repo = TestRepo.create();
  await failure(repo.open({ gitPath: "no-such-git" }), "E_GIT_MISSING", /install git 2\.31/);
  const gitPath = join(scratchFolder({ git: "#!/bin/sh\necho git version 2.9.5\n" }), "git");
  chmodSync(gitPath, 0o755);
  await failure(repo.open({ gitPath }), "E_GIT_TOO_OLD", /2\.9\.5.*2\.31/);
  await failure(repo.open({ maxSnapshots: 0 }), "E_GIT_ARGUMENT", /maxSnapshots/);
});

test("gitFolders() skips relative PATH entries and knows Git for Windows' folders", () => {
  assert.deepEqual(gitFolders({ PATH: ".::bin:/usr/bin" }, "linux"), ["/usr/bin"]);
  const env = { PATH: '"C:\\Tools";.', ProgramFiles: "C:\\Program Files", LOCALAPPDATA: "C:\\L" };
  assert.deepEqual(gitFolders(env, "win32"), [
    "C:\\Tools",
    "C:\\Program Files\\Git\\cmd",
    "C:\\L\\Programs\\Git\\cmd",
  ]);
});

test("info() describes the repository, before the first commit and detached too", async () => {
  const repo = TestRepo.create();
  repo.git("remote", "add", "origin", "https://me:hunter2@example.com/r.git");
  repo.git("config", "remote.origin.pushurl", "git@example.com:r.git");
  const git = await repo.open();
  const { gitVersion, ...info } = await git.info();
  assert.ok(repo.git("version").includes(gitVersion));
  const origin = {
    name: "origin",
    url: "https://***@example.com/r.git",
    pushUrls: ["git@example.com:r.git"],
  };
  assert.deepEqual(info, {
    root: repo.root,
    branch: "main",
    head: null,
    bare: false,
    shallow: false,
    linkedWorktree: false,
    remotes: { items: [origin], total: 1, truncated: false },
  });
  const head = repo.commit("first", { HEAD: "a file of that name\n" });
  repo.git("checkout", "--detach");
  assert.partialDeepStrictEqual(await git.info(), { branch: null, head });
});

test("an inherited environment cannot redirect or break git", async () => {
  const other = TestRepo.create({ other: "" });
  const repo = TestRepo.create({ "[a].txt": "1\n" });
  repo.write({ "[a].txt": "2\n" });
  const git = await repo.open({
    spawn: spawnWith({
      GIT_DIR: other.path(".git"),
      GIT_WORK_TREE: other.root,
      GIT_INDEX_FILE: other.path(".git/index"),
      GIT_CONFIG_COUNT: "1",
      GIT_LITERAL_PATHSPECS: "1",
      GIT_EXTERNAL_DIFF: "false",
      LC_ALL: "de_DE.UTF-8",
    }),
  });
  assert.equal(git.root, repo.root);
  assert.match((await git.diff({ path: "[a].txt" })).patch, /^\+2$/m);
  assert.deepEqual(pathsOf((await git.stage({ paths: ["[a].txt"] })).files.items), ["[a].txt"]);
  assert.equal(other.short(), "");
});

test("a repository may have a newline in its path, and be known through a link", async () => {
  const repo = new TestRepo(join(scratchFolder({ "two\nlines/sub/a": "" }), "two\nlines"));
  repo.git("init");
  const link = join(scratchFolder(), "link");
  symlinkSync(repo.root, link);
  const git = await openRepository(join(link, "sub"), { spawn: spawnWith() });
  assert.equal(git.root, repo.root);
  assert.deepEqual(pathsOf((await git.stage({ paths: [join(link, "sub/a")] })).files.items), ["a"]);
  unlinkSync(link);
  symlinkSync(TestRepo.create({ "sub/a": "" }).root, link);
  assert.equal(git.isStale(), true);
});

test("isStale() notices a repository that appears below the root, or goes", async () => {
  const repo = TestRepo.create({ "sub/a": "" });
  const git = await repo.open({}, "sub");
  repo.commit("more", { b: "" });
  assert.equal(git.isStale(), false);
  repo.git("init", "sub");
  assert.equal(git.isStale(), true);
  repo.write({ sub: null });
  assert.equal(git.isStale(), true);
});

test("parallel writes queue, even through separate handles", async () => {
  const repo = TestRepo.create({ a: "" });
  const names = ["1", "2", "3", "4", "5", "6"];
  const handles = await Promise.all(names.map(() => repo.open()));
  repo.write(Object.fromEntries(names.map((name) => [name, name])));
  await Promise.all(names.flatMap((name, at) => [
    handles[at].commit({ message: name, paths: [name] }),
    handles[at].status(),
  ]));
  assert.equal(repo.git("log", "--reverse", "--format=%s"), ["first", ...names].join("\n"));
});

test("another process's index.lock is waited for briefly, and never deleted", async () => {
  const repo = TestRepo.create({ a: "1" });
  const git = await repo.open();
  repo.write({ a: "2", ".git/index.lock": "" });
  await repo.refuses(() => git.stage({ paths: ["a"] }), "E_GIT_LOCKED", /index\.lock/);
  assert.ok(repo.has(".git/index.lock"));
  assert.equal((await git.status()).unstaged.total, 1);
  setTimeout(() => repo.write({ ".git/index.lock": null }), 100);
  await git.stage({ paths: ["a"] });
});

test("a call that is cancelled while it queues never runs", async () => {
  const repo = TestRepo.create({ a: "1" });
  repo.hook("pre-commit", "sleep 0.3");
  repo.write({ a: "2", b: "" });
  const git = await repo.open();
  const first = git.commit({ message: "slow", paths: ["a"] });
  await failure(git.stage({ paths: ["b"], signal: AbortSignal.timeout(20) }), "E_GIT_CANCELLED");
  await failure(git.status({ signal: AbortSignal.abort() }), "E_GIT_CANCELLED");
  await Promise.all([first, git.reset({ mode: "soft" })]);
  assert.equal(repo.short(), "?? b");
});

test("SHA-256 and reftable repositories work", { skip: !gitIsAtLeast("2.45") }, async () => {
  const repo = TestRepo.conflicted(
    "cherry-pick",
    "--object-format=sha256",
    "--ref-format=reftable",
  );
  const git = await repo.open();
  const before = repo.state();
  assert.equal((await git.status()).operation, "cherry-pick");
  await git.reset({ mode: "hard", target: "HEAD~", confirm: true });
  await git.undoReset();
  assert.deepEqual(repo.state(), before);
  assert.equal((await git.status()).operation, "cherry-pick");
});

test("resultBytes shrinks every list and page, and remedies replace next steps", async () => {
  const names = Array.from({ length: 150 }, (_, n) => `${"long-name-".repeat(6)}${n}`);
  const repo = TestRepo.create(Object.fromEntries(names.map((name) => [name, "1\n"])));
  repo.stage(Object.fromEntries(names.map((name) => [name, "2\n".repeat(40)])));
  repo.write(Object.fromEntries(names.flatMap((name) => [[name, "3\n"], [`${name}.new`, ""]])));
  const git = await repo.open({ remedies: { allowEmptyCommit: "Pass --empty." } });
  const sizes = async (git) => {
    const { staged, unstaged, untracked } = await git.status();
    const { files, patch } = await git.diff({ staged: true });
    return [
      [...pathsOf(staged.items), ...pathsOf(unstaged.items), ...untracked.items].join("\n").length,
      pathsOf(files.items).join("\n").length + patch.length,
    ];
  };
  for (const size of await sizes(git)) assert.ok(size > 24_000);
  const small = git.with({ resultBytes: 12_000 });
  for (const size of await sizes(small)) assert.ok(size > 6000 && size < 12_000);
  repo.git("reset", "--hard");
  repo.commit("empty");
  await failure(small.commit({ message: "m", amend: true }), "E_GIT_NOTHING_STAGED", /--empty/);
});

test("a folder or a path may be a file URL, or start with ~", async () => {
  const repo = TestRepo.create();
  repo.write({ "a b": "", c: "", "~/really": "" });
  const git = await openRepository(pathToFileURL(repo.root).href, { spawn: spawnWith() });
  const fromHome = `~/${relative(homedir(), repo.path("c"))}`;
  const paths = [pathToFileURL(repo.path("a b")).href, fromHome, "~/really"];
  assert.deepEqual(pathsOf((await git.stage({ paths })).files.items), ["a b", "c", "~/really"]);
});
