import assert from "node:assert/strict";
import { chmodSync, readdirSync, rmSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { scratchFolder } from "../../tests/driver/workspace.ts";
import { TestRepo } from "../testing/test_repo.ts";

const HARD = { mode: "hard", confirm: true } as const;
const COPIES = ".git/handtools/main/reset";
const modeOf = (repo, name) => statSync(repo.path(name)).mode & 0o777;

/** A repository where a reset to HEAD~ replaces an ignored `.env`. */
function withSecret() {
  const repo = TestRepo.create({ ".env": "example" });
  repo.commit("ignore it", { ".env": null, ".gitignore": ".env\n" });
  repo.write({ ".env": "SECRET" });
  return repo;
}

test("a hard reset by version 0.1.0 can be undone, and the undo reversed", async () => {
  const repo = TestRepo.create();
  const bundle = fileURLToPath(new URL("testdata/hard_reset_by_0.1.0.bundle", import.meta.url));
  repo.git("fetch", "--update-head-ok", bundle, "refs/*:refs/*");
  repo.git("reset", "--hard");
  const after = repo.state();
  const git = await repo.open();
  assert.equal((await git.undoReset()).to?.subject, "second");
  assert.equal(repo.short(), "MM a\nA  new");
  assert.deepEqual([repo.read("a"), repo.git("show", ":a")], ["edited\r\n", "staged"]);
  assert.deepEqual([repo.read(".env"), modeOf(repo, ".env")], ["KEY=mine\n", 0o600]);
  await git.undoReset();
  assert.deepEqual(repo.state(), after);
});

test("what is kept out of git stays out of its objects through resets and undos", async () => {
  const repo = TestRepo.create({
    ".gitattributes": "sealed filter=seal\n",
    ...Object.fromEntries(
      [".env", "dir/untracked", "local", "mine", "sealed", "plain"].map((name) => [name, "old"]),
    ),
  });
  repo.commit("clear", { ".env": null, dir: null, ".gitignore": ".env\n" });
  repo.git("config", "filter.seal.clean", "tr A-Z a-z");
  repo.git("update-index", "--assume-unchanged", "local");
  for (const name of [".env", "dir/untracked", "local", "mine", "sealed"]) {
    repo.write({ [name]: `SECRET in ${name}` });
  }
  repo.write({ plain: "an edit" });
  chmodSync(repo.path("mine"), 0o600);
  chmodSync(repo.path("dir/untracked"), 0o755);
  const before = repo.state();
  const git = await repo.open();
  const { snapshot } = await git.reset({ ...HARD, target: "HEAD~" });
  assert.equal(repo.git("show", `${snapshot}:files/plain`), "an edit");
  assert.deepEqual([modeOf(repo, `${COPIES}/1`), modeOf(repo, `${COPIES}/1/.env`)], [0o700, 0o600]);
  for (let undos = 0; undos < 3; undos++) await git.undoReset();
  assert.deepEqual(repo.state(), before);
  assert.equal(modeOf(repo, "mine"), 0o600);
  const objects = repo.git("cat-file", "--batch-all-objects", "--batch");
  assert.match(objects, /an edit/);
  assert.doesNotMatch(objects, /SECRET/);
});

test("private copies go with their snapshot, but not before its undo has read them", async () => {
  const repo = withSecret();
  const git = await repo.open({ maxSnapshots: 1 });
  await git.reset({ ...HARD, target: "HEAD~" });
  await git.undoReset();
  assert.equal(repo.read(".env"), "SECRET");
  assert.deepEqual(readdirSync(repo.path(COPIES)), []);
});

test("private copies are never written through a link, and their loss is told", async () => {
  const repo = withSecret();
  const git = await repo.open();
  const reset = () => git.reset({ ...HARD, target: "HEAD~" });
  const elsewhere = scratchFolder();
  symlinkSync(elsewhere, repo.path(".git/handtools"));
  await repo.refuses(reset, "E_GIT_FAILED", /link/);
  assert.deepEqual(readdirSync(elsewhere), []);
  rmSync(repo.path(".git/handtools"));
  await reset();
  repo.write({ [COPIES]: null });
  await repo.refuses(() => git.undoReset(), "E_GIT_NO_UNDO", /are gone/);
});

test("files that were only touched, or that git holds already, take no room", async () => {
  const big = "x\r\n".repeat(1000);
  const repo = TestRepo.create({ ".gitattributes": "*.txt text\n", a: "1", big, "big.txt": big });
  repo.commit("second", { added: `${big}more` });
  repo.write({ a: "2" });
  for (const name of ["big", "big.txt"]) utimesSync(repo.path(name), 1, 1);
  const before = repo.state();
  const git = await repo.open({ maxSnapshotBytes: 100 });
  assert.deepEqual((await git.reset({ ...HARD, target: "HEAD~" })).discarded.items, ["a"]);
  await git.undoReset();
  assert.deepEqual(repo.state(), before);
});

test("a reset that changes nothing takes no snapshot, so an undo finds the real one", async () => {
  const repo = TestRepo.create({ a: "1", b: "1", assumed: "1" });
  repo.git("update-index", "--assume-unchanged", "assumed");
  repo.write({ a: "wanted" });
  const git = await repo.open();
  await git.reset(HARD);
  utimesSync(repo.path("b"), 1, 1);
  assert.equal((await git.reset(HARD)).snapshot, null);
  repo.write({ b: "not staged" });
  for (const mode of ["soft", "mixed"] as const) {
    assert.equal((await git.reset({ mode })).snapshot, null);
  }
  await git.undoReset();
  assert.deepEqual([repo.read("a"), repo.read("b")], ["wanted", "not staged"]);
});

test("an undo that is sent twice takes no second snapshot", async () => {
  const repo = withSecret();
  const git = await repo.open();
  const snapshot = (await git.reset({ ...HARD, target: "HEAD~" })).snapshot!;
  await git.undoReset({ snapshot });
  assert.equal((await git.undoReset({ snapshot })).snapshot, null);
  repo.write({ ".env": null });
  await git.undoReset({ snapshot });
  assert.equal(repo.read(".env"), "SECRET");
});
