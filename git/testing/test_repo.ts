/** Throwaway repositories, apart from the machine's own git configuration. */
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import process from "node:process";
import { type Spawn, spawnLocal } from "../../support/spawn.ts";
import { type Files, scratchFolder } from "../../tests/driver/workspace.ts";
import { GitError, type GitErrorCode, type OpenOptions, openRepository } from "../mod.ts";
import { isAtLeast } from "../process/program.ts";

const home = scratchFolder({
  ".gitconfig": '[init]\ndefaultBranch = main\n[protocol "file"]\nallow = always\n' +
    "[maintenance]\nauto = false\n[advice]\ndetachedHead = false\n",
});
const ISOLATED = {
  HOME: home,
  XDG_CONFIG_HOME: home,
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_CONFIG_GLOBAL: join(home, ".gitconfig"),
  GIT_CEILING_DIRECTORIES: dirname(home),
  GIT_AUTHOR_NAME: undefined,
  GIT_AUTHOR_EMAIL: undefined,
  GIT_COMMITTER_NAME: undefined,
  GIT_COMMITTER_EMAIL: undefined,
  no_proxy: "127.0.0.1",
};

/** Starts programs as if `inherited` were in the environment. */
export function spawnWith(inherited: Record<string, string> = {}): Spawn {
  return (request) =>
    spawnLocal({ ...request, env: { ...ISOLATED, ...inherited, ...request.env } });
}

/** Whether the git on PATH is at least this version. */
export function gitIsAtLeast(version: string): boolean {
  const found = /\d+\.\d+/.exec(execFileSync("git", ["version"], { encoding: "utf8" }))![0];
  return isAtLeast(found, version);
}

/** A real repository, driven by plain git. */
export class TestRepo {
  readonly root: string;

  constructor(root: string) {
    this.root = root;
  }

  /** A repository with `files` in its first commit, or with no commit if none are given. */
  static create(files?: Files, ...initOptions: string[]): TestRepo {
    const repo = new TestRepo(scratchFolder());
    repo.git("init", ...initOptions);
    if (!initOptions.includes("--bare")) repo.#identify();
    if (files) repo.commit("first", files);
    return repo;
  }

  /** A repository whose `main` is pushed to a bare `origin`. */
  static withRemote(files: Files = { "a.txt": "one\n" }): { repo: TestRepo; remote: TestRepo } {
    const repo = TestRepo.create(files);
    const remote = TestRepo.create(undefined, "--bare");
    repo.git("remote", "add", "origin", remote.root);
    repo.git("push", "-u", "origin", "main");
    return { repo, remote };
  }

  /** A repository stopped in `operation`, with a conflict in `a.txt`. */
  static conflicted(operation: "merge" | "rebase" | "cherry-pick", ...init: string[]): TestRepo {
    const repo = TestRepo.create({ "a.txt": "base\n", "b.txt": "b\n" }, ...init);
    repo.git("checkout", "-b", "other");
    repo.commit("theirs", { "a.txt": "theirs\n" });
    repo.git("checkout", "main");
    repo.commit("ours", { "a.txt": "ours\n" });
    assert.equal(repo.attempt(operation, "other").status, 1);
    return repo;
  }

  /** A repository stopped in a merge, with conflicts in a deleted, a binary and a text file. */
  static withEveryConflict(): TestRepo {
    const version = (text: string) => ({
      gone: `${text}\n`,
      image: `\0${text}`,
      text: `${text}\n`,
    });
    const repo = TestRepo.create(version("base"));
    repo.git("checkout", "-b", "other");
    repo.commit("theirs", { ...version("theirs"), gone: null });
    repo.git("checkout", "main");
    repo.commit("ours", version("ours"));
    assert.equal(repo.attempt("merge", "other").status, 1);
    return repo;
  }

  #identify(): TestRepo {
    fs.appendFileSync(
      this.path(".git/config"),
      "[user]\nname = Tester\nemail = tester@example.com\n",
    );
    return this;
  }

  clone(...options: string[]): TestRepo {
    const copy = new TestRepo(scratchFolder());
    copy.git("clone", ...options, `file://${this.root}`, ".");
    return copy.#identify();
  }

  open(options: OpenOptions = {}, folder = "") {
    return openRepository(this.path(folder), { spawn: spawnWith(), ...options });
  }

  attempt(...args: string[]) {
    const env = Object.entries({ ...process.env, ...ISOLATED }).filter(([, value]) => value);
    return spawnSync("git", args, {
      cwd: this.root,
      env: Object.fromEntries(env),
      encoding: "utf8",
    });
  }

  git(...args: string[]): string {
    const { status, stdout, stderr } = this.attempt(...args);
    assert.equal(status, 0, `git ${args.join(" ")}: ${stderr}`);
    return stdout.trimEnd();
  }

  path(name: string): string {
    return join(this.root, name);
  }

  /** Writes files; `null` removes one. */
  write(files: Record<string, string | Uint8Array | null>): void {
    for (const [name, content] of Object.entries(files)) {
      if (content === null) fs.rmSync(this.path(name), { recursive: true });
      else {
        fs.mkdirSync(dirname(this.path(name)), { recursive: true });
        fs.writeFileSync(this.path(name), content);
      }
    }
  }

  read(name: string): string {
    return fs.readFileSync(this.path(name), "utf8");
  }

  has(name: string): boolean {
    return fs.existsSync(this.path(name));
  }

  stage(files: Record<string, string | Uint8Array | null>): void {
    this.write(files);
    this.git("add", "-A", "--", ...Object.keys(files).map((name) => `:(literal)${name}`));
  }

  commit(message: string, files?: Record<string, string | Uint8Array | null>): string {
    if (files) this.stage(files);
    this.git("commit", "--allow-empty", "-m", message);
    return this.head();
  }

  head(ref = "HEAD"): string {
    return this.git("rev-parse", ref);
  }

  short(): string {
    return this.git("status", "--porcelain", "--untracked-files=all");
  }

  hook(name: string, script: string): void {
    const path = join(this.git("rev-parse", "--absolute-git-dir"), "hooks", name);
    fs.mkdirSync(dirname(path), { recursive: true });
    fs.writeFileSync(path, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }

  /** Every file of the working tree: its mode's execute bit and its bytes, or a link's target. */
  files(folder = ""): Record<string, string> {
    const found: Record<string, string> = {};
    for (const entry of fs.readdirSync(this.path(folder), { withFileTypes: true })) {
      const name = folder + entry.name;
      const path = this.path(name);
      if (entry.name === ".git") continue;
      if (entry.isSymbolicLink()) found[name] = `link:${fs.readlinkSync(path)}`;
      else if (entry.isDirectory()) Object.assign(found, this.files(`${name}/`));
      else {found[name] = `${fs.statSync(path).mode & 0o100 ? "x" : "-"}:${
          fs.readFileSync(path, "latin1")
        }`;}
    }
    return found;
  }

  /** HEAD, the index and the files: what an undo must bring back. */
  state() {
    return {
      head: this.attempt("rev-parse", "HEAD", "--symbolic-full-name", "HEAD").stdout,
      index: this.git("ls-files", "--stage"),
      files: this.files(),
    };
  }

  /** Asserts that `call` fails with `code` and changes no file, index entry or ref. */
  async refuses(call: () => Promise<unknown>, code: GitErrorCode, pattern?: RegExp) {
    const everything = () => [this.state(), this.git("for-each-ref"), this.git("config", "--list")];
    const before = everything();
    const error = await failure(call(), code, pattern);
    assert.deepEqual(everything(), before);
    return error;
  }
}

/** Asserts that `promise` rejects with `code`, and returns the error. */
export async function failure(promise: Promise<unknown>, code: GitErrorCode, pattern = /./) {
  const error = await promise.then((value) => assert.fail(JSON.stringify(value)), (error) => error);
  assert.ok(error instanceof GitError, error);
  assert.equal(error.code, code, error.message);
  assert.match(error.message, pattern);
  return error;
}
