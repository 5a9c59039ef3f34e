/** Finds the git program and checks its version. */
import { accessSync, constants, statSync } from "node:fs";
import { posix, win32 } from "node:path";
import process from "node:process";
import type { Runner } from "./_runner.ts";
import { GitError } from "./git_error.ts";

/** The oldest git that the operations work with. */
export const OLDEST_GIT = "2.31";

/** Where git may be. Relative PATH entries are skipped: they would run a repository's own "git". */
export function gitCandidates(
  name: string,
  env: Record<string, string | undefined>,
  platform: string,
): string[] {
  const windows = platform === "win32";
  const path = windows ? win32 : posix;
  if (path.isAbsolute(name)) return [name];
  const folders = (env.PATH ?? "").split(path.delimiter).map((entry) => entry.replaceAll('"', ""));
  if (windows) {
    const perUser = env.LOCALAPPDATA && path.join(env.LOCALAPPDATA, "Programs");
    for (const base of [env.ProgramFiles, env["ProgramFiles(x86)"], perUser]) {
      if (base) folders.push(path.join(base, "Git", "cmd"));
    }
  }
  const file = windows && !/\.exe$/i.test(name) ? `${name}.exe` : name;
  return folders.filter(path.isAbsolute).map((folder) => path.join(folder, file));
}

/** The absolute path of git. It is found beforehand because a sandbox would hide an ENOENT. */
export function findGit(name: string): string {
  const found = gitCandidates(name, process.env, process.platform).find((candidate) => {
    try {
      accessSync(candidate, constants.X_OK);
      return statSync(candidate).isFile();
    } catch {
      return false;
    }
  });
  if (found !== undefined) return found;
  throw new GitError(
    "E_GIT_MISSING",
    `The program "${name}" was not found. Ask the user to install git ${OLDEST_GIT} or newer ` +
      "and put it on PATH.",
  );
}

/** Compares two versions by their first two numbers. */
export function isAtLeast(version: string, least: string): boolean {
  const rank = (text: string) => text.split(".", 2).reduce((sum, part) => sum * 1000 + +part, 0);
  return rank(version) >= rank(least);
}

/** Git's version, such as `2.39.5`. Refuses one that is too old. */
export async function readVersion(runner: Runner): Promise<string> {
  const version = /\d+\.\d+(\.\d+)?/.exec((await runner.run(["version"])).toString())?.[0] ?? "0";
  if (isAtLeast(version, OLDEST_GIT)) return version;
  throw new GitError(
    "E_GIT_TOO_OLD",
    `Git ${version} is too old. Ask the user to install ${OLDEST_GIT} or newer.`,
  );
}
