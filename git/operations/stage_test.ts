import assert from "node:assert/strict";
import { mkdirSync, symlinkSync } from "node:fs";
import process from "node:process";
import { test } from "node:test";
import { pathsOf } from "../paths.ts";
import { failure, TestRepo } from "../testing/test_repo.ts";

test("stage() takes any name literally, and takes back what status() returns", async () => {
  const names = ["-n", "[id].ts", "a b", "new\nline", "*", ":(top)x", "漢字.md", "../up"];
  const repo = TestRepo.create({ "sub/keep": "" });
  repo.write(Object.fromEntries([...names, "i.ts"].map((name) => [`sub/${name}`, name])));
  const git = await repo.open({}, "sub");
  const paths = (await git.status()).untracked.items.filter((path) => path !== "i.ts");
  assert.deepEqual(paths.toSorted(), names.toSorted());
  await git.stage({ paths });
  assert.deepEqual((await git.status()).untracked.items, ["i.ts"]);
  await git.stage({ paths: ["i.ts"] });
  await git.stage({ paths, unstage: true });
  assert.equal(repo.git("diff", "--cached", "--name-only"), "sub/i.ts");
});

test("stage() stages folders and deletions, and is content when nothing is left", async () => {
  const repo = TestRepo.create({ "dir/gone": "1", "out/tracked": "1", clean: "" });
  repo.write({ ".gitignore": "out\n*.log\n", dir: null, "out/tracked": "2", "out/junk": "" });
  repo.write({ "new/a": "a", "new/a.log": "" });
  const git = await repo.open();
  const paths = ["dir/gone", "out", "new/", "clean"];
  const { files, snapshot } = await git.stage({ paths });
  assert.deepEqual(files.items.map(({ kind }) => kind), ["deleted", "modified", "added"]);
  assert.equal(snapshot, null);
  assert.equal(repo.short(), "D  dir/gone\nA  new/a\nM  out/tracked\n?? .gitignore");
  assert.equal((await git.stage({ paths })).files.total, 0);
});

test("stage() refuses the whole list if one path is bad", async () => {
  const repo = TestRepo.create({ ".gitignore": ".env\n", "real/a": "" });
  repo.git("submodule", "add", TestRepo.create({ inner: "1" }).root, "sub");
  repo.commit("add");
  repo.git("init", "nested");
  repo.write({ good: "", ".env": "", "sub/inner": "2", "nested/a": "" });
  symlinkSync("real", repo.path("link"));
  mkdirSync(repo.path("empty"));
  const git = await repo.open();
  for (
    const [path, code] of [
      [".env", "E_GIT_IGNORED"],
      ["../outside", "E_GIT_PATH"],
      ["/outside", "E_GIT_PATH"],
      ["missing", "E_GIT_PATH"],
      ["g*", "E_GIT_PATH"],
      ["link/a", "E_GIT_PATH"],
      ["empty", "E_GIT_PATH"],
      [".git/config", "E_GIT_PATH"],
      ["sub/inner", "E_GIT_SUBMODULE"],
      ["nested/a", "E_GIT_SUBMODULE"],
      ["nested", "E_GIT_SUBMODULE"],
      ["", "E_GIT_ARGUMENT"],
    ] as const
  ) await repo.refuses(() => git.stage({ paths: ["good", path] }), code);
  await repo.refuses(() => git.stage({ paths: [] }), "E_GIT_ARGUMENT");
  const all = await git.stage({ paths: ["."] });
  assert.deepEqual(pathsOf(all.files.items), ["good", "link"]);
  assert.match(all.warnings[0], /other repositories: nested\//);
});

test("stage() unstages before the first commit, and both halves of a rename", async () => {
  const repo = TestRepo.create();
  repo.stage({ a: "content\n", b: "" });
  const git = await repo.open();
  await git.stage({ paths: ["b"], unstage: true });
  assert.equal(repo.short(), "A  a\n?? b");
  repo.commit("first");
  for (const half of ["a", "c"]) {
    repo.git("mv", "a", "c");
    const { files } = await git.stage({ paths: [half], unstage: true });
    assert.deepEqual(files.items, [{ path: "c", kind: "renamed", oldPath: "a" }]);
    assert.equal(repo.short(), " D a\n?? b\n?? c");
    repo.write({ a: "content\n", c: null });
  }
});

test("stage() keeps content that only the index held", async () => {
  for (const unstage of [false, true]) {
    const repo = TestRepo.create({ a: "committed" });
    repo.stage({ a: "staged only", b: "deleted since" });
    repo.write({ a: "edited", b: null });
    const { snapshot } = await (await repo.open()).stage({ paths: ["a", "b"], unstage });
    repo.git("gc", "--prune=now");
    assert.equal(repo.git("show", `${snapshot}:index/0/a`), "staged only");
    assert.equal(repo.git("show", `${snapshot}:index/0/b`), "deleted since");
    assert.equal(repo.read("a"), "edited");
  }
});

test("stage() keeps staged content whose later edit no status shows", async () => {
  const repo = TestRepo.create({ a: "committed" });
  repo.stage({ a: "staged only" });
  repo.git("update-index", "--assume-unchanged", "a");
  repo.write({ a: "edited" });
  const { snapshot } = await (await repo.open()).stage({ paths: ["a"], unstage: true });
  assert.equal(repo.git("show", `${snapshot}:index/0/a`), "staged only");
});

test("stage() lets files, folders and links take each other's place", async () => {
  const repo = TestRepo.create({ "folder/a": "1", "linked/a": "2" });
  repo.stage({ file: "staged only" });
  repo.write({ folder: null, linked: null, file: null });
  repo.write({ folder: "now a file", "file/inner": "3" });
  symlinkSync("file", repo.path("linked"));
  const { snapshot } = await (await repo.open()).stage({
    paths: ["folder", "linked", "file/inner"],
  });
  assert.equal(repo.git("ls-files"), "file/inner\nfolder\nlinked");
  assert.equal(repo.git("show", `${snapshot}:index/0/file`), "staged only");
});

test("stage() warns of conflict markers, and will not unstage a conflict", async () => {
  const repo = TestRepo.conflicted("merge");
  const git = await repo.open();
  await repo.refuses(() => git.stage({ paths: ["."], unstage: true }), "E_GIT_CONFLICTS", /a\.txt/);
  const { warnings } = await git.stage({ paths: ["a.txt"] });
  assert.deepEqual(warnings, ["Conflict markers remain at a.txt:1."]);
  repo.write({ "a.txt": "Heading\n=======\ntrailing space \n" });
  assert.deepEqual((await git.stage({ paths: ["a.txt"] })).warnings, []);
});

test("stage() takes more paths than a command line holds", async () => {
  const repo = TestRepo.create();
  const paths = Array.from({ length: 400 }, (_, n) => `${n}`.padEnd(100, "x"));
  repo.write(Object.fromEntries([...paths, "other"].map((path) => [path, ""])));
  const git = await repo.open();
  assert.equal((await git.stage({ paths })).files.total, 400);
  assert.deepEqual((await git.status()).untracked.items, ["other"]);
  assert.equal((await git.stage({ paths, unstage: true })).files.total, 400);
});

test("a name that is not UTF-8 is staged, and is never reset unless it can be restored", {
  skip: process.platform !== "linux",
}, async () => {
  const repo = TestRepo.create({ a: "" });
  repo.git("-c", "alias.make=!printf kept > \"$(printf 'caf\\351')\"", "make");
  const git = await repo.open();
  await git.stage({ paths: ["."] });
  const reset = git.reset({ mode: "hard", confirm: true });
  if ("deno" in process.versions) await failure(reset, "E_GIT_PATH", /not UTF-8/);
  else {
    await reset;
    assert.equal(repo.short(), "");
    await git.undoReset();
  }
  assert.equal(repo.short(), 'A  "caf\\351"');
});
