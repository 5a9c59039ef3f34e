/**
 * A task's project on disk: checking it out, and judging what was done to it.
 *
 * @module
 */
import { basename, delimiter, dirname, join } from "node:path";
import { run } from "../../scripts/run.ts";
import { BUN, TOOLS_ENV } from "../../scripts/setup.ts";
import { scratchFolder } from "../../tests/driver/mod.ts";
import type { Task } from "./task.ts";

/** The environment of the projects' tests, for the model and the judge alike. */
export const PROJECT_ENV: Record<string, string> = {
  PATH: dirname(BUN) + delimiter + TOOLS_ENV.PATH,
  NO_COLOR: "1",
  DO_NOT_TRACK: "1",
};

const TEST_TIMEOUT_MS = 5 * 60_000;
/** The exit code of `git grep`. */
const NOTHING_FOUND = 1;

/** What the judge found. */
export interface Verdict {
  passed: boolean;
  /** The end of what the tests printed, and whatever should have been gone. */
  output: string;
}

/** A scratch checkout of a task's project. */
export class Project {
  /** The working tree. It is removed when the process ends. */
  readonly folder: string = scratchFolder();
  readonly #task: Task;
  /** A repository outside the working tree that holds the task's commit and its parent. */
  readonly #source = scratchFolder();

  private constructor(task: Task) {
    this.#task = task;
  }

  /**
   * Checks out the parent of the task's commit, with no history that could give the answer away.
   *
   * @param clones A folder of clones, each named as its project is, to use in place of GitHub.
   */
  static async checkOut(task: Task, clones?: string): Promise<Project> {
    const project = new Project(task);
    const origin = clones
      ? join(clones, basename(task.repository))
      : `https://github.com/${task.repository}`;
    const cwd = project.#source;
    await run(["git", "init", "-q", "--bare"], { cwd });
    await run(["git", "fetch", "-q", "--depth=2", origin, task.commit], { cwd });
    await run(["git", "branch", "start", `${task.commit}^`], { cwd });
    await project.#git("init", "-q", "--initial-branch=main");
    await project.#git("config", "user.name", "Agent");
    await project.#git("config", "user.email", "agent@example.invalid");
    await project.#git("fetch", "-q", "--depth=1", "--no-tags", cwd, "start");
    await project.#git("reset", "-q", "--hard", "FETCH_HEAD");
    return project;
  }

  /** All that has changed since the start, whether committed, staged or new. */
  async diff(): Promise<string> {
    await this.#gitOfSource("read-tree", "start");
    await this.#gitOfSource("add", "-A");
    return await this.#gitOfSource("diff", "--cached", "--no-color", "--no-ext-diff", "start");
  }

  /** Makes the working tree that of the real commit. */
  async solve(): Promise<void> {
    await this.#gitOfSource("read-tree", "start");
    await this.#gitOfSource("add", "-A");
    await this.#gitOfSource("read-tree", "-u", "--reset", this.#task.commit);
  }

  /** Lays the commit's tests over the working tree and runs them, outside any sandbox. */
  async judge(): Promise<Verdict> {
    const { commit, runner, tests, fixtures = [], gone = [] } = this.#task;
    const files = tests.map((test) => test.split("::")[0]);
    await this.#gitOfSource("checkout", commit, "--", ...files, ...fixtures);
    const options = {
      cwd: this.folder,
      env: PROJECT_ENV,
      noThrow: true,
      timeoutMs: TEST_TIMEOUT_MS,
    };
    const verdict = { passed: true, output: "" };
    for (const test of tests) {
      const { code, stdout, stderr } = await run(["env", ...runner.split(" "), test], options);
      verdict.passed &&= code === 0;
      verdict.output += `$ ${runner} ${test}\n${(stdout + stderr).slice(-2000)}\n`;
    }
    for (const { pattern, path } of gone) {
      const search = ["git", "grep", "--untracked", "-nE", "-e", pattern, "--", path];
      const { code, stdout, stderr } = await run(search, options);
      if (code === NOTHING_FOUND) continue;
      verdict.passed = false;
      verdict.output += `Should be gone:\n${stdout}${stderr}`;
    }
    return verdict;
  }

  async #git(...args: string[]): Promise<string> {
    return (await run(["git", ...args], { cwd: this.folder })).stdout;
  }

  /** Runs git on the working tree, but with a repository that the model never touched. */
  #gitOfSource(...args: string[]): Promise<string> {
    return this.#git(`--git-dir=${this.#source}`, "--work-tree=.", ...args);
  }
}
