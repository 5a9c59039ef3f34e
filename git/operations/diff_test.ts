import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { symlinkSync } from "node:fs";
import { test } from "node:test";
import { pathsOf } from "../paths.ts";
import { failure, TestRepo } from "../testing/test_repo.ts";

const numbered = (count: number, word: string) =>
  Array.from({ length: count }, (_, n) => `${n % 10 === 0 ? word : "same"} 行 ${n}\n`).join("");

test("diff() compares the working tree, the index and commits", async () => {
  const repo = TestRepo.create({ a: "first\n" });
  repo.git("branch", "start");
  repo.commit("second", { a: "second\n" });
  repo.stage({ a: "staged\n" });
  repo.write({ a: "edited\n" });
  const git = await repo.open();
  const sides = async (options = {}) =>
    (await git.diff(options)).patch.match(/^[-+]\w+/gm)!.join(" ");
  assert.equal(await sides(), "-staged +edited");
  assert.equal(await sides({ staged: true }), "-second +staged");
  assert.equal(await sides({ base: "HEAD" }), "-second +edited");
  assert.equal(await sides({ base: "start", staged: true }), "-first +staged");
  assert.equal(await sides({ base: "HEAD", target: "start" }), "-second +first");
  assert.equal(await sides({ base: "start...HEAD" }), "-first +second");
  assert.equal(await sides({ target: "HEAD" }), "-first +second");
  assert.equal(await sides({ target: "start" }), "+first");
  await failure(git.diff({ staged: true, target: "HEAD" }), "E_GIT_ARGUMENT");
  await failure(git.diff({ format: "raw" as never }), "E_GIT_ARGUMENT");
});

test("diff() works before the first commit, and says what it leaves out", async () => {
  const repo = TestRepo.create();
  repo.stage({ a: "1\n" });
  repo.write({ "new/file": "" });
  const git = await repo.open();
  assert.match((await git.diff({ staged: true })).patch, /^\+1$/m);
  assert.match((await git.diff({ base: "HEAD" })).patch, /^\+1$/m);
  assert.partialDeepStrictEqual(await git.diff(), {
    patch: "",
    stagedFiles: 1,
    untracked: { items: ["new/"] },
  });
});

test("diff() gives both paths of a rename, and no counts for a binary file", async () => {
  const repo = TestRepo.create({ old: numbered(20, "a"), image: new Uint8Array([0, 1]) });
  repo.stage({ old: null, "ne\tw": numbered(21, "a"), image: new Uint8Array([0, 2]) });
  const diff = await (await repo.open()).diff({ staged: true, format: "numstat" });
  const plain = { conflict: null, modeChange: null };
  assert.deepEqual(diff.files.items, [
    {
      path: "image",
      kind: "modified",
      oldPath: null,
      added: null,
      removed: null,
      binary: true,
      ...plain,
    },
    {
      path: "ne\tw",
      kind: "renamed",
      oldPath: "old",
      added: 1,
      removed: 0,
      binary: false,
      ...plain,
    },
  ]);
  assert.deepEqual([diff.added, diff.removed, diff.patch], [1, 0, ""]);
});

test("diff() is the same whatever is configured, and runs no configured program", async () => {
  const repo = TestRepo.create({ "sub/文.txt": "\n1\n", top: "1\n", ".gitattributes": "* diff=x" });
  repo.write({ "sub/文.txt": "\n2\n", top: "2\n" });
  const git = await repo.open({}, "sub");
  const plain = await git.diff();
  const settings = {
    "diff.external": "touch ran",
    "diff.x.textconv": "touch ran",
    "color.ui": "always",
    "diff.noprefix": "true",
    "diff.mnemonicPrefix": "true",
    "diff.relative": "true",
    "diff.suppressBlankEmpty": "true",
  };
  for (const setting of Object.entries(settings)) repo.git("config", ...setting);
  assert.deepEqual(await git.diff(), plain);
  assert.ok(!repo.has("ran"));
  assert.deepEqual(pathsOf(plain.files.items), ["文.txt", "../top"]);
  assert.deepEqual(plain.patch.match(/^\+\+\+ .*/gm), ["+++ b/文.txt", "+++ b/../top"]);
  assert.deepEqual(pathsOf((await git.diff({ path: "../top" })).files.items), ["../top"]);
});

test("diff() pages a large patch without losing or repeating a line", async () => {
  const names = ["a b", 'q"\nq', "c", "d"];
  const all = (word: string) =>
    Object.fromEntries(names.map((name) => [name, numbered(150, word)]));
  const repo = TestRepo.create(all("old"));
  repo.write(all("new"));
  const git = await repo.open({ maxPatchBytes: 1000 });
  const first = await git.diff();
  assert.deepEqual([first.files.total, first.files.truncated, first.continues], [4, false, null]);
  let patch = first.patch;
  const continued = new Set();
  for (let page = first; page.next !== null; patch += page.patch) {
    page = await git.diff({ skip: page.next });
    assert.ok(Buffer.byteLength(page.patch) <= 1000);
    if (page.continues) continued.add(page.continues);
  }
  assert.deepEqual(continued, new Set(names));
  const whole = await git.with({ maxPatchBytes: 1e6 }).diff();
  assert.deepEqual([patch, whole.next], [whole.patch, null]);
  repo.write({ patch });
  repo.git("apply", "--cached", "patch");
  assert.equal(repo.git("diff"), "");
});

test("diff() cuts only a line that is longer than a page, and pages a list of files", async () => {
  const repo = TestRepo.create({ a: "", b: "", c: "" });
  repo.write({ a: `${"x".repeat(3_000_000)}\nafter\n`, b: "1\n", c: "1\n" });
  const git = await repo.open({ maxPatchBytes: 1000, maxDiffFiles: 2 });
  const long = await git.diff({ skip: (await git.diff()).next! });
  assert.match(long.patch, /^\+x{999} \[line cut: 2999001 more bytes\]\n$/);
  assert.match((await git.diff({ skip: long.next! })).patch, /^\+after\n/);
  const page = await git.diff({ format: "name-status" });
  assert.deepEqual([pathsOf(page.files.items), page.files.total, page.next], [["a", "b"], 3, 2]);
  const last = await git.diff({ format: "name-status", skip: 2 });
  assert.deepEqual([pathsOf(last.files.items), last.files.truncated, last.next], [
    ["c"],
    false,
    null,
  ]);
});

test("diff() shows a conflicted file once, with its markers", async () => {
  const repo = TestRepo.conflicted("merge");
  repo.write({ "b.txt": "edited\n" });
  const { files, patch } = await (await repo.open()).diff();
  assert.deepEqual(files.items.map(({ path, kind, added }) => [path, kind, added]), [
    ["a.txt", "unmerged", 4],
    ["b.txt", "modified", 1],
  ]);
  assert.match(patch, /^\+<{7} HEAD$/m);
});

test("diff() keeps changes of mode, of line endings and of the final newline", async () => {
  const repo = TestRepo.create({ crlf: "a\n", end: "a\n", mode: "" });
  repo.write({ crlf: "a\r\n", end: "a" });
  repo.git("update-index", "--chmod=+x", "mode");
  const { files, patch } = await (await repo.open()).diff();
  assert.deepEqual(pathsOf(files.items), ["crlf", "end", "mode"]);
  assert.match(patch, /\+a\r\n[^]*No newline at end[^]*old mode 100755/);
});

test("diff() hides the password of a submodule's remote, and alters no other content", async () => {
  const repo = TestRepo.create();
  const url = (password: string) => `url = https://me:${password}@example.com/r\n`;
  repo.stage({ ".gitmodules": `[submodule "s"]\n${url("hunter2")}`, fixture: url("example") });
  const { patch } = await (await repo.open()).diff({ staged: true });
  assert.ok(!patch.includes("hunter2") && patch.includes(url("example")));
});

test("diff() and log() do not answer a glob with silence", async () => {
  const repo = TestRepo.create({ "a.ts": "1" });
  repo.write({ "a.ts": "2" });
  const git = await repo.open();
  for (const call of [git.diff, git.log]) {
    await failure(call({ path: "*.ts" }), "E_GIT_PATH", /glob/);
  }
});

test("diff() and log() do not call a path unchanged that git cannot see", async () => {
  const repo = TestRepo.create({ "src/a": "1", "old/b": "1" });
  repo.git("submodule", "add", TestRepo.create({ file: "1" }).root, "sub");
  repo.commit("second");
  repo.commit("third", { "old/b": null });
  repo.write({ "src/a": "2", "sub/file": "2" });
  symlinkSync("src", repo.path("link"));
  const git = await repo.open();
  for (const call of [git.diff, git.log]) {
    await failure(call({ path: "sub/file" }), "E_GIT_SUBMODULE", /repository, sub\. Open/);
    await failure(call({ path: "link/a" }), "E_GIT_PATH", /through a link/);
    await failure(call({ path: "a" }), "E_GIT_PATH", /Check the path/);
  }
  assert.equal((await git.diff({ target: "HEAD~", path: "old" })).files.total, 0);
  assert.deepEqual((await git.log({ branch: "HEAD~2..HEAD~", path: "old/b" })).commits, []);
  await failure(
    git.commit({ message: "m", paths: ["sub"] }),
    "E_GIT_NOTHING_STAGED",
    /Open its folder/,
  );
});

test("diff() types each conflict of a merge, whatever is compared", async () => {
  const git = await TestRepo.withEveryConflict().open();
  const expected = [
    { path: "gone", conflict: "deleted by them", binary: false },
    { path: "image", conflict: "both modified", binary: true },
    { path: "text", conflict: "both modified", binary: false },
  ];
  for (const staged of [false, true]) {
    const { files, sections, next } = await git.diff({ staged });
    assert.partialDeepStrictEqual([files.items, sections], [expected, expected]);
    const withHunks = pathsOf(sections.filter(({ start, end }) => start < end));
    assert.deepEqual([sections.length, withHunks, next], [3, staged ? [] : ["text"], null]);
  }
  assert.partialDeepStrictEqual((await git.diff({ base: "HEAD" })).sections, [expected[2]]);
});

test("diff() gives every hunk line to its file, on any page and from any folder", async () => {
  const names = ["a b/c", 'q"\tuote', "sub/新 b/x", "diff --git a", "line\nbreak"];
  const filler = (name) => `${JSON.stringify(name)}\n`.repeat(30);
  const repo = TestRepo.create({ "sub/old name": filler("moved"), link: "1\n", mode: "" });
  repo.stage({
    ...Object.fromEntries(names.map((name) => [name, filler(name)])),
    "sub/old name": null,
    'sub/"new"': `${filler("moved")}more\n`,
    image: "\0",
  });
  repo.git("update-index", "--chmod=+x", "mode");
  repo.git("update-index", "--cacheinfo", `120000,${repo.head(":link")},link`);
  for (const folder of ["", "sub"]) {
    const git = await repo.open({ maxPatchBytes: 500, maxDiffFiles: 1 }, folder);
    const added = {};
    for (let skip: number | null = 0; skip !== null;) {
      const page = await git.diff({ staged: true, skip });
      for (const { path, start, end } of page.sections) {
        const lines = page.patch.split("\n").slice(start, end);
        for (const line of lines) assert.match(line, /^(@@ |[-+ ](?![-+]{2} )|\\)/);
        added[path] = (added[path] ?? 0) + lines.filter((line) => line[0] === "+").length;
      }
      skip = page.next;
    }
    const { items } = (await git.with({ maxDiffFiles: 99 }).diff({ staged: true })).files;
    // Git counts no line of a link that has the content of the file which it replaces.
    const counts = items.map((
      file,
    ) => [file.path, file.kind === "type-changed" ? 1 : file.added ?? 0]);
    assert.deepEqual(added, Object.fromEntries(counts));
    assert.partialDeepStrictEqual(items, [{ modeChange: { from: "100644", to: "100755" } }]);
  }
});
