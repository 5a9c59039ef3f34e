/**
 * The promise of this library, on random sequences: no call loses a version of any file.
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
const local = fc.oneof(
  step("stage", { paths, unstage: flag }),
  step("commit", { paths: fc.option(paths, { nil: undefined, freq: 3 }), amend: flag }),
  step("reset", { mode, target, undo: flag }),
);
const fetch = step("fetch", {});
const push = step("push", { force: flag });
const steps = fc.oneof(
  local,
  fetch,
  push,
  step("undoReset", {}),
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
  readonly succeeded: Set<string>;
  #versions = 0;

  constructor(succeeded: Set<string>) {
    ({ repo: this.repo, remote: this.remote } = TestRepo.withRemote({ a: "a0\n", "d/e": "e0\n" }));
    this.repo.write({ ".git/info/exclude": "*.log\n" });
    this.repo.commit("second", { b: "b0\n" });
    this.colleague = this.remote.clone();
    this.succeeded = succeeded;
  }

  /** Writes content that no other file ever had, whatever stood in its way. */
  edit(repo: TestRepo, path: string): void {
    const top = repo.path(path.split("/")[0]);
    const inTheWay = !path.includes("/") || statSync(top, { throwIfNoEntry: false })?.isFile();
    if (inTheWay) rmSync(top, { recursive: true, force: true });
    repo.write({ [path]: `version ${++this.#versions}\n` });
  }

  /** Every version that is in the working tree or the index, or reachable here or on the remote. */
  versions(): Set<string> {
    return new Set([
      ...Object.values(this.repo.files()).map((file) => blobHash(file.slice(2))),
      ...hashesIn(this.repo.git("ls-files", "--stage")),
      ...hashesIn(this.repo.git("rev-list", "--objects", "--all", "--reflog")),
      ...hashesIn(this.remote.git("rev-list", "--objects", "--branches")),
    ]);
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
      if (step.name === "commit") await git.commit({ ...step, message: "ours", confirm });
      if (step.name === "push") await git.push({ ...step, confirm });
      if (step.name === "fetch") await git.fetch();
      if (step.name === "undoReset") await git.undoReset();
      if (step.name === "reset") {
        const before = this.repo.state();
        await git.reset({ ...step, confirm });
        if (step.undo) {
          await git.undoReset().catch(assert.ifError);
          assert.deepEqual(this.repo.state(), before);
        }
      }
      this.succeeded.add(step.name);
    } catch (error) {
      // A refusal is fine. A failure that has no explanation is not.
      if (!(error instanceof GitError) || /FAILED|HOOK/.test(error.code)) throw error;
    }
  }
}

test("no sequence of calls loses a version of a file, even to git gc --prune=now", async () => {
  const succeeded = new Set<string>();
  await fc.assert(
    fc.asyncProperty(fc.array(scenes, { minLength: 8, maxLength: 12 }), async (sequence) => {
      const world = new World(succeeded);
      const git = await world.repo.open();
      for (const step of sequence.flat()) {
        if (world.act(step)) continue;
        const before = world.versions();
        const theirs = step.name === "push" ? world.neverContained() : [];
        await world.call(git, step);
        for (const hash of theirs) world.remote.git("merge-base", "--is-ancestor", hash, "main");
        const after = world.versions();
        assert.deepEqual(
          [...before].filter((hash) => !after.has(hash)),
          [],
          `lost by ${step.name}`,
        );
      }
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
  assert.equal(succeeded.size, 6, "Every kind of call must have done its work at least once");
});
