/** The model's text, drawn from the library's results on real repositories. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { TestRepo } from "../../git/testing/test_repo.ts";
import { formatBranches } from "./branch.ts";
import { formatCommitResult } from "./commit.ts";
import { formatDiff } from "./diff.ts";
import { formatFetch } from "./fetch.ts";
import { formatLog } from "./log.ts";
import { formatPush } from "./push.ts";
import { formatStatus } from "./status.ts";

test("formatDiff() trims headers, and what is left is still a patch that applies", async () => {
  const repo = TestRepo.create({ a: "moved\n", c: "index 12..34\n", d: "gone\n", e: "1\n" });
  repo.stage({
    a: null,
    b: "moved\n",
    c: "diff --git a b\n",
    d: null,
    e: "2\n",
    f: "new\n",
    g: "",
  });
  const tree = repo.git("write-tree");
  const text = formatDiff(await (await repo.open()).diff({ staged: true }));
  assert.deepEqual(text.match(/^(diff|index) .*/gm), [
    "diff --git a/a b/b",
    "diff --git a/c b/c",
    "diff --git a/g b/g",
  ]);
  repo.git("reset", "--hard");
  repo.write({ patch: `${text}\n` });
  repo.git("apply", "--cached", "patch");
  assert.equal(repo.git("write-tree"), tree);
});

test("formatDiff() gives each format, and says why a diff is empty", async () => {
  const repo = TestRepo.create({ a: "1\n" });
  repo.stage({ a: "2\n3\n", image: new Uint8Array([0]) });
  const git = await repo.open();
  const text = async (options = {}) => formatDiff(await git.diff({ staged: true, ...options }));
  assert.equal(await text({ format: "name-status" }), "M a\nA image");
  assert.equal(await text({ format: "numstat" }), "M a +2 -1\nA image (binary)");
  assert.equal(await text({ format: "stat" }), "M a +2 -1\nA image (binary)\n2 files +2 -1");
  assert.equal(await text({ skip: 99 }), "Nothing after skip=99.");
  assert.equal(
    await text({ staged: false }),
    "No unstaged changes. 2 files staged: see staged=true.",
  );
});

test("formatDiff() says what kind each conflict is", async () => {
  const git = await TestRepo.withEveryConflict().open();
  assert.match(
    formatDiff(await git.diff()),
    /^conflicts:\nU gone \(deleted by them\)\nU image \(both modified, binary\)\nU text \+4 \(both modified\)\n--- a\/text\n/,
  );
});

test("formatLog() gives the day and the author wherever they change", async () => {
  const repo = TestRepo.create();
  for (const [author, day] of [["A", 1], ["A", 2], ["B", 2], ["B", 2]]) {
    const by = [`--author=${author} <a@example.com>`, `--date=2020-01-0${day}T12:00:00`];
    repo.git("commit", "--allow-empty", "-m", "s", ...by);
  }
  assert.equal(
    formatLog(await (await repo.open()).log()).replace(/^\w{7} /gm, ""),
    "2020-01-02 B:\ns\ns\nA:\ns\n2020-01-01 A:\ns",
  );
});

test("one commit comes with its whole message, and a file's log names its rename", async () => {
  const repo = TestRepo.create({ old: "1\n" });
  repo.commit("Move it\n\nBecause.\nReally.", { old: null, new: "1\n" });
  const git = await repo.open();
  const message = /^\w{7} Move it\nBecause\.\nReally\.\n/m;
  assert.match(formatLog(await git.log({ count: 1 })), message);
  assert.match(formatDiff(await git.diff({ target: "HEAD" })), message);
  assert.match(
    formatLog(await git.log({ path: "new" })),
    / Move it \[renamed from old\]\n\w{7} first$/,
  );
});

test("formatStatus() and formatBranches() name conflicts, and say what they left out", async () => {
  const repo = TestRepo.conflicted("merge");
  repo.write({ x: "", y: "", z: "" });
  const git = await repo.open({ maxEntries: 1 });
  assert.equal(
    formatStatus(await git.status()),
    "main, no upstream\nmerge in progress\nconflicted:\na.txt (both modified)\nuntracked:\nx\n" +
      "[truncated: 2 more]",
  );
  assert.equal(formatBranches(await git.branches()), "* main\n[truncated: 1 more]");
});

test("formatCommitResult() lists the files unless they are just the named ones", async () => {
  const repo = TestRepo.create({ same: "" });
  repo.write({ a: "1\n", b: "1\n" });
  repo.hook("pre-commit", "echo 1 > c; git add c");
  const paths = ["a", "b", "same"];
  const result = await (await repo.open()).commit({ message: "m", paths });
  assert.match(
    formatCommitResult(result, { paths }),
    / m\nA a \+1\nA b \+1\nA c \+1\nWarning: A hook changed c\.$/,
  );
  assert.match(
    formatCommitResult(result, { paths: ["a", "b", "c"] }),
    /\nThose 3 files: \+3 -0\nWarning: A hook changed c\.$/,
  );
});

test("formatPush() counts unchanged tags, and formatFetch() reports each remote", async () => {
  const { repo, remote } = TestRepo.withRemote();
  const git = await repo.open();
  repo.git("tag", "v1");
  await git.push({ tags: true });
  repo.git("tag", "v2");
  assert.equal(
    formatPush(await git.push({ tags: true })),
    "To origin:\ntag v2 new\n1 tag up-to-date",
  );
  remote.git("branch", "side", "main");
  repo.git("remote", "add", "broken", repo.path("missing"));
  assert.match(
    formatFetch(await git.fetch({ all: true })),
    /^origin\/side new\nbroken failed: \[E_GIT_NETWORK\][^]*origin\/main, up to date$/,
  );
});

test("a host with room for 12,000 bytes gets whole results", async () => {
  const names = Array.from({ length: 300 }, (_, n) => `${"长".repeat(15)}${n}`);
  const all = (text, suffix = "") => Object.fromEntries(names.map((name) => [name + suffix, text]));
  const repo = TestRepo.create(all("1\n"));
  repo.commit(`Subject\n\n${"正文\n".repeat(9000)}`, all("2\n".repeat(20)));
  repo.stage(all("3\n"));
  repo.write({ ...all("4\n".repeat(20)), ...all("", ".new") });
  const git = await repo.open({ resultBytes: 12_000 });
  const texts = [
    formatStatus(await git.status()),
    formatDiff(await git.diff()),
    formatDiff(await git.diff({ target: "HEAD" })),
    formatLog(await git.log({ count: 1 })),
  ];
  for (const text of texts) {
    const bytes = new TextEncoder().encode(text).length;
    assert.ok(bytes > 8000 && bytes <= 12_000, `${bytes} bytes`);
  }
});
