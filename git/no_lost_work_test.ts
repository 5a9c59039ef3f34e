/**
 * The promise of this library, on random sequences: no call loses a version of any file, takes
 * away new work unasked, or makes an object of a file that git does not track.
 *
 * GIT_TEST_RUNS and GIT_TEST_SEED make a longer or a different run.
 */
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { rmSync, statSync } from "node:fs";
import process from "node:process";
import { test } from "node:test";
import fc from "fast-check";
import { GitError, type Repository } from "./mod.ts";
import { TestRepo } from "./testing/test_repo.ts";

// Few names, so that they collide: as file and folder, tracked and ignored.
const path = fc.constantFrom("a", "b", "a/b", "d/e", "d", "x.log");
const paths = fc.array(fc.oneof(path, fc.constant("."), fc.constant(".")), {
  minLength: 1,
  maxLength: 2,
});
const target = fc.constantFrom("HEAD", "HEAD", "HEAD~1", "HEAD~2", "origin/main", "origin/side");
const branch = fc.constantFrom("main", "side");
const flag = fc.boolean();
const step = <const Name extends string, Shape extends object>(
  name: Name,
  shape: { [Key in keyof Shape]: fc.Arbitrary<Shape[Key]> },
) => fc.record(shape).map((args) => ({ name, ...args as Shape }));

const edit = step("edit", { path, stageFirst: flag });
const colleague = (...actions: string[]) =>
  step("colleague", { path, branch, action: fc.constantFrom(...actions) });
const mode = fc.constantFrom("soft", "mixed", "hard", "hard");
const commit = step("commit", {
  paths: fc.option(paths, { nil: undefined, freq: 3 }),
  amend: flag,
});
const reset = step("reset", { mode, target, undo: flag });
const local = fc.oneof(
  step("stage", { paths, unstage: flag }),
  commit,
  reset,
  step("editWhileAsked", { path, target }),
);
const undo = step("undoReset", { confirm: flag });
const fetch = step("fetch", {});
const push = step("push", { force: flag });
const steps = fc.oneof(
  local,
  fetch,
  push,
  undo,
  step("remove", { path }),
  step("merge", { target }),
  edit,
  colleague("add", "rewrite", "delete"),
);
type Step = typeof steps extends fc.Arbitrary<infer Value> ? Value : never;

// Most single steps put nothing at risk, so some come after what makes them dangerous.
const scenes: fc.Arbitrary<Step[]> = fc.oneof(
  { weight: 4, arbitrary: fc.tuple(steps) },
  { weight: 4, arbitrary: fc.tuple(edit, edit, local) },
  { weight: 2, arbitrary: fc.tuple(edit, reset, edit, fc.oneof(edit, commit), undo) },
  { weight: 1, arbitrary: fc.tuple(colleague("add"), fetch, colleague("delete"), fetch) },
  { weight: 1, arbitrary: fc.tuple(colleague("add", "rewrite"), fetch, push) },
);

const blobHash = (text: string) =>
  createHash("sha1").update(`blob ${text.length}\0${text}`).digest("hex");
const hashesIn = (text: string) => text.match(/\b[0-9a-f]{40}\b/g) ?? [];

class World {
  readonly repo: TestRepo;
  readonly remote: TestRepo;
  readonly colleague: TestRepo;
  readonly outcomes: Set<string>;
  /** The commits made since the last snapshot of a reset. */
  #newCommits: string[] = [];
  #versions = 0;

  constructor(outcomes: Set<string>) {
    ({ repo: this.repo, remote: this.remote } = TestRepo.withRemote({ a: "a0\n", "d/e": "e0\n" }));
    this.repo.write({ ".git/info/exclude": "*.log\n" });
    this.repo.commit("second", { b: "b0\n" });
    this.colleague = this.remote.clone();
    this.outcomes = outcomes;
  }

  /** Writes content that no other file ever had, whatever stood in its way. */
  edit(repo: TestRepo, path: string): void {
    const top = repo.path(path.split("/")[0]);
    const inTheWay = !path.includes("/") || statSync(top, { throwIfNoEntry: false })?.isFile();
    if (inTheWay) rmSync(top, { recursive: true, force: true });
    repo.write({ [path]: `version ${++this.#versions}\n` });
  }

  /** The versions of the files in a folder of the working tree, which may be in `.git`. */
  onDisk(folder = ""): string[] {
    const files = this.repo.has(folder) ? this.repo.files(folder) : {};
    return Object.values(files).map((file) => blobHash(file.slice(2)));
  }

  /** The versions that commits and snapshots keep. */
  kept(): string[] {
    const reachable = this.repo.git("rev-list", "--objects", "--all", "--reflog");
    return [...hashesIn(reachable), ...this.onDisk(".git/handtools/")];
  }

  /** Every version that is in the working tree or the index, or is kept here or on the remote. */
  versions(): Set<string> {
    return new Set([
      ...this.onDisk(),
      ...this.kept(),
      ...hashesIn(this.repo.git("ls-files", "--stage")),
      ...hashesIn(this.remote.git("rev-list", "--objects", "--branches")),
    ]);
  }

  /** The versions of untracked and ignored files of which git has no object. */
  outsideGit(): string[] {
    const objects = this.repo.git("cat-file", "--batch-all-objects", "--batch-check");
    return this.repo.git("ls-files", "--others").split("\n").filter(Boolean)
      .map((path) => blobHash(this.repo.read(path))).filter((hash) => !objects.includes(hash));
  }

  /** The commits on the remote's main that the local branch never contained. */
  neverContained(): string[] {
    const tips = hashesIn(this.repo.git("rev-list", "--walk-reflogs", "main", "--"));
    const contained = new Set(hashesIn(this.repo.git("rev-list", ...tips, "--")));
    const remote = hashesIn(this.remote.attempt("rev-list", "main", "--").stdout);
    return remote.filter((hash) => !contained.has(hash));
  }

  /** What people do by other means. They may lose their own work; only the library is on trial. */
  act(step: Step): boolean {
    const { repo, colleague } = this;
    if (step.name === "editWhileAsked") {
      // The edit will overwrite a file, so that is committed first. The call is still to be made.
      repo.git("add", "--all", "--force");
      repo.attempt("commit", "-m", "kept");
      return false;
    }
    if (step.name === "edit") {
      if (step.stageFirst) {
        this.edit(repo, step.path);
        repo.git("add", "--force", step.path);
      }
      this.edit(repo, step.path);
    } else if (step.name === "remove") {
      if (repo.has(step.path)) repo.write({ [step.path]: null });
    } else if (step.name === "merge") repo.attempt("merge", "--no-edit", step.target);
    else if (step.name === "colleague") {
      if (step.action === "delete") {
        this.remote.git("update-ref", "-d", `refs/heads/${step.branch}`);
        return true;
      }
      this.edit(colleague, step.path);
      colleague.git("add", "--all", "--force");
      colleague.git("commit", "-m", "theirs", ...step.action === "rewrite" ? ["--amend"] : []);
      colleague.git("push", "--force", "origin", `HEAD:refs/heads/${step.branch}`);
    } else return false;
    return true;
  }

  async call(git: Repository, step: Step): Promise<void> {
    const confirm = true;
    try {
      if (step.name === "stage") await git.stage(step);
      if (step.name === "commit") {
        this.#newCommits.push(
          (await git.commit({ ...step, message: "ours", confirm })).commit.hash,
        );
      }
      if (step.name === "push") await git.push({ ...step, confirm });
      if (step.name === "fetch") await git.fetch();
      if (step.name === "undoReset") await this.#undo(git, step.confirm);
      if (step.name === "editWhileAsked") await this.#editWhileAsked(git, step);
      if (step.name === "reset") {
        const before = this.repo.state();
        const { snapshot } = await git.reset({ ...step, confirm });
        if (snapshot !== null) this.#newCommits = [];
        if (snapshot !== null && step.undo) await git.undoReset().catch(assert.ifError);
        if (snapshot === null || step.undo) assert.deepEqual(this.repo.state(), before);
      }
      this.outcomes.add(step.name);
    } catch (error) {
      // A refusal is fine. A failure that has no explanation is not.
      if (!(error instanceof GitError) || /FAILED|HOOK/.test(error.code)) throw error;
      this.outcomes.add(error.code);
    }
  }

  /** Without `confirm`, an undo leaves every new commit on the branch and every new edit on disk. */
  async #undo(git: Repository, confirm: boolean): Promise<void> {
    const branch = () => hashesIn(this.repo.git("rev-list", "HEAD", "--"));
    const kept = new Set(this.kept());
    const newWork = [
      ...this.onDisk().filter((hash) => !kept.has(hash)),
      ...branch().filter((hash) => this.#newCommits.includes(hash)),
    ];
    await git.undoReset({ confirm });
    this.#newCommits = [];
    const left = new Set([...this.onDisk(), ...branch()]);
    if (!confirm) assert.deepEqual(newWork.filter((hash) => !left.has(hash)), []);
  }

  /** What is typed while a hard reset awaits approval stays on disk, whether or not it goes on. */
  async #editWhileAsked(git: Repository, { path, target }): Promise<void> {
    let typed;
    const approve = () => {
      this.edit(this.repo, path);
      typed = this.repo.read(path);
      return true;
    };
    try {
      const { snapshot } = await git.reset({ mode: "hard", target, confirm: true, approve });
      if (snapshot !== null) this.#newCommits = [];
    } finally {
      if (typed !== undefined) assert.equal(this.repo.read(path), typed);
    }
  }
}

test("no sequence of calls loses a version of a file, even to git gc --prune=now", async () => {
  const outcomes = new Set<string>();
  let privateCopies = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(scenes, { minLength: 8, maxLength: 12 }), async (sequence) => {
      const world = new World(outcomes);
      const git = await world.repo.open();
      for (const step of sequence.flat()) {
        if (world.act(step)) continue;
        const before = world.versions();
        const theirs = step.name === "push" ? world.neverContained() : [];
        const outside = /^(undoR|r)eset$/.test(step.name) ? world.outsideGit() : [];
        await world.call(git, step);
        for (const hash of outside) assert.ok(world.repo.attempt("cat-file", "-e", hash).status);
        for (const hash of theirs) world.remote.git("merge-base", "--is-ancestor", hash, "main");
        const after = world.versions();
        assert.deepEqual(
          [...before].filter((hash) => !after.has(hash)),
          [],
          `lost by ${step.name}`,
        );
      }
      privateCopies += world.onDisk(".git/handtools/").length;
      const kept = world.versions();
      world.repo.git("gc", "--prune=now");
      world.repo.git("fsck");
      assert.deepEqual(world.versions(), kept);
    }),
    {
      seed: Number(process.env.GIT_TEST_SEED ?? 1),
      numRuns: Number(process.env.GIT_TEST_RUNS ?? 10),
      endOnFailure: true,
    },
  );
  const calls = ["stage", "commit", "reset", "undoReset", "push", "fetch"];
  for (const outcome of [...calls, "E_GIT_CONFIRM", "E_GIT_CHANGED"]) {
    assert.ok(outcomes.has(outcome), `The sequences never came to ${outcome}`);
  }
  assert.ok(privateCopies > 0, "No reset replaced an untracked file");
});
