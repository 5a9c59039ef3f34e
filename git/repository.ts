import { resolve } from "node:path";
import { expandPath } from "../support/expand_path.ts";
import { KeyedQueue } from "../support/keyed_queue.ts";
import { type Spawn, spawnLocal } from "../support/spawn.ts";
import { requireInteger } from "./arguments.ts";
import { DEFAULT_RESULT_BYTES, divideResult } from "./budget.ts";
import { DEFAULT_LIMITS, type Limits } from "./limits.ts";
import { branches, type BranchOptions } from "./operations/branches.ts";
import { commit, type CommitOptions } from "./operations/commit.ts";
import { diff, type DiffOptions } from "./operations/diff.ts";
import { fetch, type FetchOptions } from "./operations/fetch.ts";
import { info } from "./operations/info.ts";
import { log, type LogOptions } from "./operations/log.ts";
import { push, type PushOptions } from "./operations/push.ts";
import { reset, type ResetOptions } from "./operations/reset.ts";
import { stage, type StageOptions } from "./operations/stage.ts";
import { status } from "./operations/status.ts";
import { undoReset, type UndoResetOptions } from "./operations/undo_reset.ts";
import type { CallOptions } from "./options.ts";
import { Call } from "./process/call.ts";
import { fingerprint, locate, type Location, realFolder } from "./process/locate.ts";
import { findGit } from "./process/program.ts";
import { Runner } from "./process/runner.ts";
import { DEFAULT_REMEDIES, type GitRemedies } from "./remedies.ts";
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

/** Keeps the writes to each repository in order. It is process-wide, as git's locks are. */
const writes = new KeyedQueue();

/** How a repository runs git, its limits, and how it words results. */
export interface RepositoryOptions extends Partial<Limits> {
  /** Starts every git process, for example in a sandbox. Default: on this machine, unconfined. */
  spawn?: Spawn;
  /** The size, as text, within which every result's lists and pages stay. Default 46,000. */
  resultBytes?: number;
  /** Replaces next steps in errors and warnings, for a host with names of its own. */
  remedies?: Partial<GitRemedies>;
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
  /** The folders of its own state and of what it shares. A linked worktree's are outside `root`. */
  readonly gitFolders: readonly string[];
  /** Returns the same repository with some options changed. */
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
  /** Puts back what a reset changed; over later work, with `confirm`. A second call reverses it. */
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
  const settings = override(DEFAULT_SETTINGS, options);
  const program = findGit(options.gitPath || "git");
  const named = resolve(expandPath(folder));
  const cwd = realFolder(named, settings.remedies);
  const { timeoutMs } = settings.limits;
  const { signal } = options;
  const runner = new Runner({ ...runnerOptions(settings), program, cwd, signal, timeoutMs });
  const location = await runner.within(() => locate(runner, cwd));
  const opened = { folder: named, location, fingerprint: fingerprint(location), program };
  return createRepository(opened, settings);
}

/** What opening a repository found out. */
interface Opened {
  /** The folder as it was named, perhaps through a link. */
  folder: string;
  location: Location;
  /** The location's fingerprint at that time. */
  fingerprint: string;
  program: string;
}

/** The options, with every default filled in. */
interface Settings {
  spawn: Spawn;
  limits: Limits;
  resultBytes: number;
  remedies: GitRemedies;
}

const DEFAULT_SETTINGS: Settings = {
  spawn: spawnLocal,
  limits: DEFAULT_LIMITS,
  resultBytes: DEFAULT_RESULT_BYTES,
  remedies: DEFAULT_REMEDIES,
};

function override(base: Settings, options: RepositoryOptions): Settings {
  const limits = { ...base.limits };
  for (const key of Object.keys(limits) as (keyof Limits)[]) {
    limits[key] = options[key] ?? limits[key];
    requireInteger(key, limits[key], 1);
  }
  const { spawn = base.spawn, resultBytes = base.resultBytes } = options;
  requireInteger("resultBytes", resultBytes, 1);
  return { spawn, limits, resultBytes, remedies: { ...base.remedies, ...options.remedies } };
}

function runnerOptions({ spawn, limits, resultBytes, remedies }: Settings) {
  return { spawn, remedies, budget: divideResult(resultBytes, limits.maxPatchBytes) };
}

function createRepository(opened: Opened, settings: Settings): Repository {
  const { location, program } = opened;
  const { limits } = settings;
  type Operation<Options, Result> = (call: Call, options: Options) => Promise<Result>;
  /** Makes a method of an operation that may run beside any other. */
  function read<Options extends CallOptions, Result>(
    operation: Operation<Options, Result>,
    timeoutMs = limits.timeoutMs,
  ) {
    return (options = {} as Options) => {
      const call = new Call(location, limits, {
        ...runnerOptions(settings),
        program,
        timeoutMs,
        signal: options.signal,
      });
      return call.within(() => operation(call, options));
    };
  }
  /** Makes a method of an operation that waits for the earlier writes to the repository. */
  function write<Options extends CallOptions, Result>(
    operation: Operation<Options, Result>,
    timeoutMs?: number,
  ) {
    return read<Options, Result>(
      (call, options) =>
        writes.run([location.commonDir], () => operation(call, options), call.signal),
      timeoutMs,
    );
  }
  return {
    root: location.root,
    gitFolders: [location.gitDir, location.commonDir],
    with: (options) => createRepository(opened, override(settings, options)),
    isStale() {
      try {
        return realFolder(opened.folder, settings.remedies) !== location.folder ||
          fingerprint(location) !== opened.fingerprint;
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
