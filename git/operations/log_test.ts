import assert from "node:assert/strict";
import { test } from "node:test";
import type { Log } from "../mod.ts";
import { failure, TestRepo } from "../testing/test_repo.ts";

const subjects = ({ commits }: Log) => commits.map(({ subject }) => subject);

test("log() is empty before the first commit", async () => {
  assert.deepEqual(await (await TestRepo.create().open()).log(), {
    commits: [],
    next: null,
    shallow: false,
  });
});

test("log() pages, and filters by revision, range and literal path", async () => {
  const repo = TestRepo.create({ "i.ts": "" });
  repo.git("branch", "start");
  repo.commit("route", { "[id].ts": "" });
  const hash = repo.commit("第三\n\nbody", { main: "" });
  const git = await repo.open({ maxEntries: 2 });
  const page = await git.log({ count: 50 });
  assert.deepEqual([subjects(page), page.next], [["第三", "route"], 2]);
  assert.partialDeepStrictEqual(page.commits[0], { hash, author: "Tester" });
  assert.ok(Date.now() - Date.parse(page.commits[0].date) < 60_000);
  const last = await git.log({ skip: 2 });
  assert.deepEqual([subjects(last), last.next], [["first"], null]);
  assert.deepEqual(subjects(await git.log({ path: "[id].ts" })), ["route"]);
  assert.deepEqual(subjects(await git.log({ branch: "start" })), ["first"]);
  assert.deepEqual(subjects(await git.log({ branch: "start..main" })), ["第三", "route"]);
});

test("log() and diff() take no option for a revision, and refuse bad numbers", async () => {
  const repo = TestRepo.create({ a: "" });
  const git = await repo.open();
  for (const name of ["--output=x", "-p", "HEAD..--output=x", "a\nb"]) {
    await repo.refuses(() => git.log({ branch: name }), "E_GIT_ARGUMENT");
    await repo.refuses(() => git.diff({ base: name }), "E_GIT_ARGUMENT");
    await failure(git.diff({ target: name.replace("HEAD..", "") }), "E_GIT_ARGUMENT");
  }
  for (const branch of ["nope", "HEAD~9", "HEAD:a", "@{u}", "main@{99}", "^HEAD", ":/nothing"]) {
    await failure(git.log({ branch }), "E_GIT_REVISION");
  }
  for (const count of [0, -1, 1.5, NaN]) await failure(git.log({ count }), "E_GIT_ARGUMENT");
});

test("log() ignores configuration that changes its output", async () => {
  const repo = TestRepo.create({ a: "" });
  const signed = repo.git("cat-file", "commit", "HEAD").replace(
    "\n\nfirst",
    "\ngpgsig -----BEGIN PGP SIGNATURE-----\n x\n -----END PGP SIGNATURE-----\n\nsigné\n",
  );
  repo.write({ object: signed });
  repo.git("update-ref", "HEAD", repo.git("hash-object", "-w", "-t", "commit", "object"));
  repo.git("notes", "add", "-m", "a note");
  const settings = {
    "log.showSignature": "true",
    "gpg.program": "false",
    "color.ui": "always",
    "log.decorate": "full",
    "i18n.logOutputEncoding": "latin1",
  };
  for (const setting of Object.entries(settings)) repo.git("config", ...setting);
  const { commits } = await (await repo.open()).log();
  assert.partialDeepStrictEqual(commits, [{ hash: repo.head(), subject: "signé" }]);
});

test("log() clips an endless subject and hides a password in one", async () => {
  const repo = TestRepo.create();
  repo.commit("😀".repeat(5000));
  repo.commit("Merge https://me:hunter2@example.com/r");
  const [merge, long] = subjects(await (await repo.open()).log());
  assert.equal(merge, "Merge https://***@example.com/r");
  assert.equal(long, `${"😀".repeat(150)}…`);
});

test("a shallow clone is flagged, and its missing ancestors explained", async () => {
  const repo = TestRepo.create({ a: "1" });
  repo.commit("second", { a: "2" });
  const git = await repo.clone("--depth=1").open();
  assert.equal((await git.info()).shallow, true);
  assert.equal((await git.log()).shallow, true);
  await failure(git.diff({ base: "HEAD~1" }), "E_GIT_REVISION", /shallow/);
  await failure(git.diff({ target: "HEAD" }), "E_GIT_REVISION", /shallow/);
});

test("log() follows renames but not copies, keeps merges, and pages the same", async () => {
  const text = (first, last) => `${first}\n${"same\n".repeat(20)}${last}\n`;
  const repo = TestRepo.create({ template: text(0, 0) });
  repo.commit("create", { a: text(0, 0) });
  repo.commit("edit a", { a: text(1, 0) });
  repo.commit("to b", { a: null, "dir/b": text(1, 0) });
  repo.commit("unrelated", { other: "" });
  repo.commit("to c", { "dir/b": null, "dir/c": text(1, 0) });
  repo.git("checkout", "-b", "side");
  repo.commit("side", { "dir/c": text(1, 1) });
  repo.git("checkout", "main");
  repo.commit("main", { "dir/c": text(2, 0) });
  repo.git("merge", "-m", "merge", "side");
  const git = await repo.open();
  const all = await git.log({ path: "dir/c" });
  const [merge, one, two, ...older] = subjects(all);
  assert.deepEqual([merge, [one, two].sort()], ["merge", ["main", "side"]]);
  assert.deepEqual(older, ["to c", "to b", "edit a", "create"]);
  assert.deepEqual(all.commits.flatMap(({ renamedFrom }) => renamedFrom ?? []), ["dir/b", "a"]);
  for (const count of [1, 3]) {
    const paged: string[] = [];
    for (let skip: number | null = 0; skip !== null;) {
      const page = await git.log({ path: "dir/c", count, skip });
      paged.push(...subjects(page));
      skip = page.next;
    }
    assert.deepEqual(paged, subjects(all));
  }
  repo.commit("remove", { dir: null });
  assert.deepEqual(subjects(await git.log({ path: "dir" })).slice(-2), ["to c", "to b"]);
});

test("log() and diff() cut an endless body, and say so", async () => {
  const repo = TestRepo.create();
  repo.commit(`Subject\n\n${"长".repeat(9000)}`, { a: "1\n" });
  const git = await repo.open({ resultBytes: 12_000 });
  const { commit, patch } = await git.diff({ target: "HEAD" });
  assert.match(patch, /^\+1$/m);
  for (const body of [commit!.body, (await git.log()).commits[0].body!]) {
    assert.match(body, /^长{1000,4000}\n\[message cut: \d+ more bytes\]$/);
  }
});

test("log() of a file works in a partial clone that is offline, and says what it cannot know", async () => {
  const repo = TestRepo.create({ old: "line\n".repeat(20) });
  repo.commit("move", { old: null, new: "line\n".repeat(21) });
  repo.git("config", "uploadpack.allowFilter", "true");
  const clone = repo.clone("--filter=blob:none");
  clone.git("remote", "set-url", "origin", clone.path("gone"));
  const log = await (await clone.open()).log({ path: "new" });
  assert.deepEqual([subjects(log), log.renamesUnknown], [["move"], true]);
});
