import { resolve } from "node:path";
import { type Spawn, spawnLocal } from "../support/spawn.ts";
import { requireInteger } from "./_arguments.ts";
import { Call } from "./_call.ts";
import { fingerprint, locate, type Location, realFolder } from "./_locate.ts";
import { findGit } from "./_program.ts";
import { inTurn } from "./_queue.ts";
import { Runner } from "./_runner.ts";
import { branches, type BranchOptions } from "./branches.ts";
import { commit, type CommitOptions } from "./commit.ts";
import { diff, type DiffOptions } from "./diff.ts";
import { fetch, type FetchOptions } from "./fetch.ts";
import { info } from "./info.ts";
import { DEFAULT_LIMITS, type Limits } from "./limits.ts";
import { log, type LogOptions } from "./log.ts";
import type { CallOptions } from "./options.ts";
import { push, type PushOptions } from "./push.ts";
import { reset, type ResetOptions } from "./reset.ts";
import { stage, type StageOptions } from "./stage.ts";
import { status } from "./status.ts";
import type {
  BranchList,
  CommitResult,
  Diff,
  FetchResult,
  Log,
  PushResult,
  RepositoryInfo,
  ResetResult,
  StageResult,
  Status,
} from "./types.ts";
import { undoReset, type UndoResetOptions } from "./undo_reset.ts";

/** How a repository runs git, and its limits. */
export interface RepositoryOptions extends Partial<Limits> {
  /** Starts every git process, for example in a sandbox. Default: on this machine, unconfined. */
  spawn?: Spawn;
}

/** How to open a repository. */
export interface OpenOptions extends RepositoryOptions, CallOptions {
  /** The git program. Default: `git` on PATH, or in Git for Windows' usual folder. */
  gitPath?: string;
}

/**
 * A git repository, seen from one folder. Paths in and out are relative to that folder.
 *
 * Every method rejects with a `GitError`. Writes to one repository run one at a time, in order.
 */
export interface Repository {
  /** The top of the working tree, or the git directory of a bare repository. */
  readonly root: string;
  /** Returns the same repository with other limits, or another way to start git. */
  with(options: RepositoryOptions): Repository;
  /** Whether the folder may belong to another repository by now, so that it needs opening again. */
  isStale(): boolean;
  /** Tells the root, branch, HEAD, remotes and git version. */
  info(options?: CallOptions): Promise<RepositoryInfo>;
  /** Tells the branch, its upstream, the operation in progress and the changed files. */
  status(options?: CallOptions): Promise<Status>;
  /** Lists one page of commits, newest first. */
  log(options?: LogOptions): Promise<Log>;
  /** Lists branches with their upstreams. */
  branches(options?: BranchOptions): Promise<BranchList>;
  /** Compares two of the working tree, the index and commits, and returns one page. */
  diff(options?: DiffOptions): Promise<Diff>;
  /** Stages or unstages paths: all of them, or none. */
  stage(options: StageOptions): Promise<StageResult>;
  /** Commits what is staged, or some paths, with the user's hooks, identity and signing. */
  commit(options: CommitOptions): Promise<CommitResult>;
  /** Moves the current branch, after a snapshot. A hard reset needs `confirm`. */
  reset(options?: ResetOptions): Promise<ResetResult>;
  /** Puts back what a reset changed. It is itself a reset, so a second call reverses it. */
  undoReset(options?: UndoResetOptions): Promise<ResetResult>;
  /** Pushes a branch or tags, and sets the upstream on a first push. Force needs `confirm`. */
  push(options?: PushOptions): Promise<PushResult>;
  /** Updates remote-tracking branches and gets new tags. Local branches and tags never change. */
  fetch(options?: FetchOptions): Promise<FetchResult>;
}

/**
 * Opens the repository that a folder is in.
 *
 * @example Usage
 * ```ts
 * import assert from "node:assert/strict";
 * import { execFileSync } from "node:child_process";
 * import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
 * import { tmpdir } from "node:os";
 * import { join } from "node:path";
 *
 * const folder = mkdtempSync(join(tmpdir(), "example-"));
 * execFileSync("git", ["init", "--quiet", folder]);
 * writeFileSync(join(folder, "notes.md"), "# Notes\n");
 *
 * const repository = await openRepository(folder);
 * await repository.stage({ paths: ["notes.md"] });
 * const { staged } = await repository.status();
 * assert.equal(staged.items[0]?.path, "notes.md");
 * rmSync(folder, { recursive: true });
 * ```
 *
 * @param folder Any folder of a working tree, or a bare repository. Default: the current folder.
 * @param options The git program, how to start it, and limits.
 * @returns The repository.
 * @throws {GitError} `E_GIT_MISSING`, `E_GIT_TOO_OLD`, `E_GIT_NO_REPO` or `E_GIT_OWNERSHIP`.
 */
export async function openRepository(
  folder = ".",
  options: OpenOptions = {},
): Promise<Repository> {
  const { spawn = spawnLocal, signal } = options;
  const limits = overrideLimits(DEFAULT_LIMITS, options);
  const program = findGit(options.gitPath || "git");
  const cwd = realFolder(folder);
  const runner = new Runner({ spawn, program, cwd, signal, timeoutMs: limits.timeoutMs });
  const location = await runner.within(() => locate(runner, cwd));
  return createRepository({
    folder: resolve(folder),
    location,
    seen: fingerprint(location),
    program,
    spawn,
    limits,
  });
}

interface Setup {
  /** The folder as it was named, perhaps through a link. */
  folder: string;
  location: Location;
  /** The location's fingerprint when it was opened. */
  seen: string;
  program: string;
  spawn: Spawn;
  limits: Limits;
}

function overrideLimits(base: Limits, overrides: Partial<Limits>): Limits {
  const limits = { ...base };
  for (const key of Object.keys(base) as (keyof Limits)[]) {
    limits[key] = overrides[key] ?? base[key];
    requireInteger(key, limits[key], 1);
  }
  return limits;
}

function createRepository(setup: Setup): Repository {
  const { location, seen, program, spawn, limits } = setup;
  type Operation<Options, Result> = (call: Call, options: Options) => Promise<Result>;
  function read<Options extends CallOptions, Result>(
    operation: Operation<Options, Result>,
    timeoutMs = limits.timeoutMs,
  ) {
    return (options = {} as Options) => {
      const call = new Call(location, limits, {
        spawn,
        program,
        timeoutMs,
        signal: options.signal,
      });
      return call.within(() => operation(call, options));
    };
  }
  function write<Options extends CallOptions, Result>(
    operation: Operation<Options, Result>,
    timeoutMs?: number,
  ) {
    return read<Options, Result>(
      (call, options) => inTurn(call, () => operation(call, options)),
      timeoutMs,
    );
  }
  return {
    root: location.root,
    with: (options) =>
      createRepository({
        ...setup,
        spawn: options.spawn ?? spawn,
        limits: overrideLimits(limits, options),
      }),
    isStale() {
      try {
        return realFolder(setup.folder) !== location.folder || fingerprint(location) !== seen;
      } catch {
        return true;
      }
    },
    info: read(info),
    status: read(status),
    log: read(log),
    branches: read(branches),
    diff: read(diff),
    stage: write(stage),
    commit: write(commit, limits.commitTimeoutMs),
    reset: write(reset),
    undoReset: write(undoReset),
    push: write(push, limits.networkTimeoutMs),
    fetch: write(fetch, limits.networkTimeoutMs),
  };
}
