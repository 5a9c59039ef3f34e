import assert from "node:assert/strict";
import { chmodSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { scratchFolder } from "../../tests/driver/workspace.ts";
import { failure, TestRepo } from "../testing/test_repo.ts";

const HARD = { mode: "hard", confirm: true } as const;

/** Resets hard, collects garbage, undoes the reset, and expects everything back. */
async function roundTrip(repo: TestRepo, target = "HEAD") {
  const git = await repo.open();
  const before = repo.state();
  const result = await git.reset({ ...HARD, target });
  const after = repo.state();
  assert.notDeepEqual(after, before);
  repo.git("reflog", "expire", "--expire=now", "--all");
  repo.git("gc", "--prune=now");
  await git.undoReset();
  assert.deepEqual(repo.state(), before);
  await git.undoReset();
  assert.deepEqual(repo.state(), after);
  await git.undoReset();
  repo.git("fsck", "--strict");
  return result;
}

test("reset() names exactly what a hard reset would discard, and waits for leave", async () => {
  const repo = TestRepo.create({ edited: "1", collides: "1", touched: "" });
  repo.commit("drop it", { collides: null });
  repo.stage({ staged: "" });
  repo.write({ edited: "2", collides: "mine", bystander: "" });
  utimesSync(repo.path("touched"), 1, 1);
  const git = await repo.open();
  const request = { mode: "hard", target: "HEAD~" } as const;
  const approve = () => assert.fail("Approval is asked only after confirm");
  const { loss } = await repo.refuses(
    () => git.reset({ ...request, approve }),
    "E_GIT_CONFIRM",
    /3 files: collides, edited, staged\.\n1 commit: \w+ drop it \(Tester\)\./,
  );
  assert.partialDeepStrictEqual(loss, { repository: repo.root, branch: "main", operation: null });
  assert.equal(
    loss!.summary.split(". ")[0],
    `In ${repo.root}, a hard reset of main to ${loss!.target} discards 1 commit and ` +
      "uncommitted work in 3 files",
  );
  assert.deepEqual(loss!.files.items, ["collides", "edited", "staged"]);
  assert.match(loss!.summary, /\nThat includes 1 untracked or ignored file, which only an undo/);
  await repo.refuses(() => git.reset({ ...request, confirm: "yes" as never }), "E_GIT_CONFIRM");
  await repo.refuses(() => git.reset({ ...HARD, approve: () => false }), "E_GIT_DECLINED");
  await repo.refuses(() => git.reset({ ...HARD, target: "--merge" }), "E_GIT_ARGUMENT");
  await repo.refuses(() => git.reset({ ...HARD, target: "edited" }), "E_GIT_REVISION");
  await repo.refuses(() => git.reset({ mode: "keep" as never }), "E_GIT_ARGUMENT");
  await repo.refuses(() => git.undoReset(), "E_GIT_NO_UNDO");
});

test("undoReset() restores commits, staged and unstaged work, links and modes", async () => {
  const repo = TestRepo.create({ both: "1", deleted: "1", removed: "1", script: "", old: "moved" });
  repo.commit("second", { later: "2" });
  repo.stage({ both: "staged", '新\n"file': "new", removed: null });
  repo.git("mv", "old", "renamed");
  repo.write({ both: "edited", deleted: null, announced: "soon", bystander: "" });
  repo.git("add", "--intent-to-add", "announced");
  chmodSync(repo.path("script"), 0o755);
  symlinkSync("nowhere", repo.path("link"));
  repo.git("add", "link");
  const status = repo.short();
  const { dropped } = await roundTrip(repo, "HEAD~");
  assert.deepEqual(dropped.items.map(({ subject }) => subject), ["second"]);
  assert.equal(repo.short(), status);
});

test("undoReset() restores untracked and ignored files that were in the way", async () => {
  const repo = TestRepo.create({
    ".env": "old",
    file: "old",
    "folder/a": "old",
    "linked/a": "old",
  });
  repo.commit("clear", {
    ".env": null,
    file: null,
    folder: null,
    linked: null,
    ".gitignore": ".env",
  });
  repo.write({ ".env": "mine", "file/deep/a": "mine", folder: "mine", "real/a": "mine" });
  symlinkSync("real", repo.path("linked"));
  chmodSync(repo.path(".env"), 0o600);
  const { discarded } = await roundTrip(repo, "HEAD~");
  assert.deepEqual(discarded.items, [".env", "file/deep/a", "folder", "linked"]);
  assert.equal(statSync(repo.path(".env")).mode & 0o777, 0o600);
});

test("undoReset() restores bytes that line-ending rules and filters would change", async () => {
  const repo = TestRepo.create({
    ".gitattributes": "*.txt text eol=crlf\n*.nb filter=strip\n",
    "mixed.txt": "1\n",
    "book.nb": "code\n",
  });
  repo.git("config", "filter.strip.clean", "grep -v output");
  repo.git("config", "filter.strip.smudge", "cat; echo output: blank");
  repo.stage({ "book.nb": "code\nmore\noutput: hours of work\n" });
  repo.commit("second");
  repo.write({ "mixed.txt": "\ufeffa\r\nb\nc" });
  await roundTrip(repo, "HEAD~");
});

test("undoReset() restores edits that git was told not to look at", async () => {
  const repo = TestRepo.create({ assumed: "1", unedited: "1", skipped: "1" });
  repo.git("update-index", "--assume-unchanged", "assumed", "unedited");
  repo.git("update-index", "--skip-worktree", "skipped");
  repo.write({ assumed: "local settings", skipped: "local too" });
  assert.deepEqual((await roundTrip(repo)).discarded.items, ["assumed"]);
});

test("undoReset() restores a sparse checkout and a branch without commits", async () => {
  const sparse = TestRepo.create({ "in/a": "1", "out/a": "1" });
  sparse.commit("second", { "in/a": "2", "out/a": "2" });
  sparse.git("sparse-checkout", "set", "in");
  await roundTrip(sparse, "HEAD~");
  assert.equal(sparse.short(), "");
  const unborn = TestRepo.create();
  unborn.git("fetch", sparse.root, "main:theirs");
  unborn.stage({ "in/a": "mine", other: "mine" });
  await roundTrip(unborn, "theirs");
});

test("reset() ends a merge only if hard, and undoReset() brings the merge back", async () => {
  for (const operation of ["merge", "cherry-pick"] as const) {
    const repo = TestRepo.conflicted(operation);
    const other = repo.head("other");
    repo.git("branch", "-D", "other");
    repo.write({ "a.txt": "half resolved\n" });
    const git = await repo.open();
    for (const mode of ["soft", "mixed"] as const) {
      await repo.refuses(() => git.reset({ mode }), "E_GIT_IN_PROGRESS");
    }
    await failure(git.reset({ mode: "hard" }), "E_GIT_CONFIRM", /in progress/);
    await roundTrip(repo);
    assert.equal((await git.status()).operation, operation);
    assert.equal(repo.head(operation === "merge" ? "MERGE_HEAD" : "CHERRY_PICK_HEAD"), other);
  }
});

test("undoReset() restores conflicts of every kind, also outside a merge", async () => {
  const repo = TestRepo.create({ "d/e": "1", deleted: "1" });
  repo.git("checkout", "-b", "other");
  repo.write({ d: null });
  repo.commit("theirs", { d: "a file", deleted: "2", added: "theirs" });
  repo.git("checkout", "main");
  repo.commit("ours", { "d/e": "2", deleted: null, added: "ours" });
  repo.attempt("merge", "--squash", "other");
  const git = await repo.open();
  await repo.refuses(() => git.reset({ mode: "soft" }), "E_GIT_CONFLICTS");
  await roundTrip(repo);
});

test("reset() is refused during a rebase, in every mode", async () => {
  const repo = TestRepo.conflicted("rebase");
  const git = await repo.open();
  for (const mode of ["soft", "mixed", "hard"] as const) {
    await repo.refuses(() => git.reset({ mode, confirm: true }), "E_GIT_IN_PROGRESS", /rebase/);
  }
});

test("soft and mixed resets need no confirmation, and can be undone", async () => {
  for (const [mode, status] of [["soft", "MM a"], ["mixed", " M a"]] as const) {
    const repo = TestRepo.create({ a: "1" });
    repo.commit("second", { a: "2" });
    repo.stage({ a: "staged only" });
    repo.write({ a: "edited" });
    const before = repo.state();
    const git = await repo.open();
    const { discarded } = await git.reset({ mode, target: "HEAD~" });
    assert.deepEqual([repo.short(), discarded.total], [status, mode === "soft" ? 0 : 1]);
    repo.git("gc", "--prune=now");
    await git.undoReset();
    assert.deepEqual(repo.state(), before);
  }
});

test("undoReset() leaves later work in place, or keeps it for a second undo", async () => {
  const repo = TestRepo.create({ a: "1", b: "1" });
  repo.write({ a: "before" });
  const git = await repo.open();
  await git.reset(HARD);
  repo.commit("later", { c: "committed later" });
  repo.write({ a: "later", b: "later", d: "later" });
  const later = repo.state();
  const { loss } = await repo.refuses(() => git.undoReset(), "E_GIT_CONFIRM", /: a\.\n.* later/);
  assert.deepEqual([loss!.action, loss!.files.total, loss!.commits.total], ["undo-reset", 1, 1]);
  await repo.refuses(
    () => git.undoReset({ confirm: true, approve: () => false }),
    "E_GIT_DECLINED",
  );
  const { discarded, dropped } = await git.undoReset({ confirm: true });
  assert.deepEqual([discarded.items, dropped.total], [["a"], 1]);
  assert.deepEqual(["a", "b", "c", "d"].map((name) => repo.read(name)), [
    "before",
    "later",
    "committed later",
    "later",
  ]);
  await git.undoReset();
  assert.deepEqual(repo.state(), later);
});

test("undoReset() reaches an earlier reset, but only on its branch and working tree", async () => {
  const repo = TestRepo.create({ a: "1" });
  repo.write({ a: "wanted" });
  const git = await repo.open({ maxSnapshots: 3 });
  const { snapshot } = await git.reset(HARD);
  for (const name of ["b", "c"]) {
    repo.stage({ [name]: "" });
    await git.reset();
  }
  const linked = new TestRepo(scratchFolder());
  repo.git("worktree", "add", "-b", "side", linked.root);
  await failure((await linked.open()).undoReset(), "E_GIT_NO_UNDO");
  linked.write({ a: "linked" });
  await roundTrip(linked);
  repo.git("checkout", "-b", "elsewhere");
  await repo.refuses(() => git.undoReset(), "E_GIT_NO_UNDO", /branch main/);
  repo.git("checkout", "main");
  await repo.refuses(() => git.undoReset({ snapshot: "main" }), "E_GIT_NO_UNDO");
  await repo.refuses(() => git.reset({ target: snapshot! }), "E_GIT_REVISION", /`undoReset`/);
  await git.undoReset({ snapshot: snapshot! });
  assert.equal(repo.read("a"), "wanted");
  assert.equal(repo.git("for-each-ref", "refs/handtools/main").split("\n").length, 3);
});

test("undoReset() is guarded against every kind of later work", async () => {
  const kinds = {
    "a commit": (repo) => repo.commit("later"),
    "staged content": (repo) => {
      repo.stage({ b: "staged only" });
      repo.write({ b: "1" });
    },
    "a new file in the way": (repo) => repo.write({ staged: "another" }),
    "a hidden edit": (repo) => {
      repo.git("update-index", "--assume-unchanged", "a");
      repo.write({ a: "hidden" });
    },
    "a merge": (repo) => repo.git("merge", "--no-ff", "--no-commit", "side"),
  };
  for (const [kind, work] of Object.entries(kinds)) {
    const repo = TestRepo.create({ a: "1", b: "1" });
    repo.git("branch", "side", repo.git("commit-tree", "-p", "HEAD", "-m", kind, "HEAD^{tree}"));
    repo.stage({ a: "2", staged: "new" });
    const git = await repo.open();
    await git.reset(HARD);
    work(repo);
    await repo.refuses(() => git.undoReset(), "E_GIT_CONFIRM");
  }
});

test("undoReset() of a soft reset is guarded too, as is reversing an undo after an edit", async () => {
  const repo = TestRepo.create({ a: "1" });
  repo.commit("second", { a: "2" });
  const git = await repo.open();
  await git.reset({ mode: "soft", target: "HEAD~" });
  repo.commit("squashed");
  await repo.refuses(() => git.undoReset(), "E_GIT_CONFIRM", /squashed/);
  repo.write({ a: "3" });
  await git.reset(HARD);
  await git.undoReset();
  repo.write({ a: "4" });
  await repo.refuses(() => git.undoReset(), "E_GIT_CONFIRM", /1 file: a/);
});

test("an approval covers only what was shown, and takes no time off", async () => {
  const repo = TestRepo.create({ a: "1" });
  const git = await repo.open();
  const after = (work) => ({ ...HARD, approve: () => Promise.resolve(work()).then(() => true) });
  // The first was shown "nothing", and the second the same name with other content.
  for (const text of ["typed meanwhile", "typed once more"]) {
    await failure(git.reset(after(() => repo.write({ a: text }))), "E_GIT_CHANGED");
    assert.equal(repo.read("a"), text);
  }
  await failure(git.reset(after(() => repo.git("checkout", "-b", "moved"))), "E_GIT_CHANGED");
  await git.reset(after(() => repo.write({ bystander: "" })));
  repo.write({ a: "later" });
  await failure(git.undoReset(after(() => repo.write({ a: "latest" }))), "E_GIT_CHANGED");
  await git.with({ timeoutMs: 3000 }).undoReset(after(() => sleep(3100)));
  assert.equal(repo.read("a"), "typed once more");
});

test("reset() leaves a submodule's edits, even with submodule.recurse", async () => {
  const repo = TestRepo.create({ a: "1" });
  repo.git("submodule", "add", TestRepo.create({ inner: "1" }).root, "sub");
  repo.commit("add");
  repo.git("config", "submodule.recurse", "true");
  for (const target of ["HEAD", "HEAD~"]) {
    repo.write({ a: "2", "sub/inner": "edited" });
    assert.deepEqual((await roundTrip(repo, target)).discarded.items, ["a"]);
  }
  await (await repo.open()).reset(HARD);
  assert.equal(repo.read("sub/inner"), "edited");
});

test("reset() refuses what no snapshot can keep: a repository in the way, or too much", async () => {
  const repo = TestRepo.create({ place: "a file" });
  repo.commit("clear", { place: null, big: "" });
  repo.git("init", "place/nested");
  repo.write({ big: "x".repeat(2000) });
  const git = await repo.open();
  await repo.refuses(() => git.reset({ ...HARD, target: "HEAD~" }), "E_GIT_SUBMODULE", /nested/);
  const small = git.with({ maxSnapshotBytes: 1999 });
  await repo.refuses(() => small.reset(HARD), "E_GIT_TOO_LARGE", /big/);
});

test("a reset that stops halfway says so, and can be undone", async () => {
  const repo = TestRepo.create({ ".gitattributes": "z filter=broken", a: "1", z: "1" });
  repo.write({ a: "mine", z: "mine" });
  repo.git("config", "filter.broken.clean", "cat");
  repo.git("config", "filter.broken.smudge", "false");
  repo.git("config", "filter.broken.required", "true");
  const before = repo.state();
  const git = await repo.open();
  await failure(git.reset(HARD), "E_GIT_FAILED", /half done.*`undoReset`/);
  assert.equal(repo.read("a"), "1");
  await git.undoReset();
  assert.deepEqual(repo.state(), before);
});

test("undoReset() keeps staged files outside a sparse checkout from looking deleted", async () => {
  const repo = TestRepo.create({ "in/a": "1", "out/a": "1" });
  repo.commit("second", { "in/a": "2", "out/a": "2" });
  repo.git("sparse-checkout", "set", "in");
  repo.git("reset", "--soft", "HEAD~");
  repo.git("update-index", "--assume-unchanged", "in/a");
  const git = await repo.open();
  for (const mode of ["mixed", "hard"] as const) {
    await git.reset({ mode, confirm: true });
    await git.undoReset();
    assert.equal(repo.short(), "M  in/a\nM  out/a");
    assert.equal(repo.git("ls-files", "-v"), "h in/a\nS out/a");
  }
});

test("reset() says where a merge's autostash goes", async () => {
  const repo = TestRepo.conflicted("merge");
  repo.git("merge", "--abort");
  repo.write({ "b.txt": "set aside" });
  repo.attempt("merge", "--autostash", "other");
  const git = await repo.open();
  await failure(git.reset({ mode: "hard" }), "E_GIT_CONFIRM", /git stash list/);
  await git.reset(HARD);
  assert.equal(repo.git("show", "stash:b.txt"), "set aside");
});
