/** Asks git where the parts of a repository are. */
import { realpathSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { GitError } from "../git_error.ts";
import type { GitRemedies } from "../remedies.ts";
import { readVersion } from "./program.ts";
import type { Runner } from "./runner.ts";

/** Where a repository is, seen from the folder that was opened. */
export interface Location {
  /** The real path of the folder that was opened. Paths in and out are relative to it. */
  folder: string;
  /** The top of the working tree, or the git directory where there is none. */
  root: string;
  /** The way from `root` to `folder`, with a final slash; empty at the top. */
  prefix: string;
  /** The state of this working tree: HEAD, the index, operations in progress. */
  gitDir: string;
  /** What all working trees share: refs, objects, configuration. */
  commonDir: string;
  bare: boolean;
  objectFormat: string;
  gitVersion: string;
}

/** The real path of a folder that must exist. */
export function realFolder(folder: string, remedies: GitRemedies): string {
  let cause: unknown;
  try {
    if (statSync(folder).isDirectory()) return realpathSync(folder);
  } catch (error) {
    cause = error;
  }
  const message = `${resolve(folder)} is not a folder. ${remedies.nameRepository}`;
  throw new GitError("E_GIT_NO_REPO", message, { cause });
}

export async function locate(runner: Runner, folder: string): Promise<Location> {
  // Git echoes an option that it does not know, which separates paths even if they hold newlines.
  const separator = "--next-answer";
  const questions = [
    "--is-inside-work-tree",
    "--show-object-format",
    "--absolute-git-dir",
    "--git-common-dir",
    "--show-prefix",
    "--show-toplevel", // Fails where there is no working tree, so it comes last.
  ];
  const [gitVersion, outcome] = await Promise.all([
    readVersion(runner),
    runner.attempt([
      "rev-parse",
      "--path-format=absolute",
      ...questions.flatMap((question) => [question, separator]),
    ]),
  ]);
  const [inside, objectFormat = "", gitDir = "", commonDir = "", prefix = "", top = ""] = outcome
    .stdout.toString().split(`${separator}\n`).map((answer) => answer.slice(0, -1));
  const bare = inside === "false";
  if (outcome.exitCode !== 0 && !bare) throw runner.failure(outcome);
  return {
    folder,
    root: resolve(bare ? gitDir : top),
    prefix,
    gitDir: resolve(gitDir),
    commonDir: resolve(commonDir),
    bare,
    objectFormat,
    gitVersion,
  };
}

/** Changes when a repository appears, goes or is reconfigured between the folder and its root. */
export function fingerprint({ folder, root, commonDir }: Location): string {
  const config = statSync(join(commonDir, "config"), { throwIfNoEntry: false });
  // Deno gives `ctime` in whole seconds.
  const marks: unknown[] = [config?.ctimeMs, config?.mtimeMs];
  for (let at = folder;; at = dirname(at)) {
    const stats = statSync(join(at, ".git"), { throwIfNoEntry: false });
    marks.push(stats?.ino, stats?.isFile() && [stats.ctimeMs, stats.mtimeMs]);
    if (at.length <= root.length) return marks.join();
  }
}
