/** Finds the git program and checks its version. */
import { spawnSync } from "node:child_process";
import { dirname, win32 } from "node:path";
import process from "node:process";
import { findProgram, pathFolders } from "../../support/find_program.ts";
import { GitError } from "../git_error.ts";
import type { Runner } from "./runner.ts";

/** The oldest git that the operations work with. */
export const OLDEST_GIT = "2.31";

/** Where git may be: on PATH, or where Git for Windows installs itself. */
export function gitFolders(env: Record<string, string | undefined>, platform: string): string[] {
  const folders = pathFolders(env, platform);
  if (platform !== "win32") return folders;
  const perUser = env.LOCALAPPDATA && win32.join(env.LOCALAPPDATA, "Programs");
  for (const base of [env.ProgramFiles, env["ProgramFiles(x86)"], perUser]) {
    if (base && win32.isAbsolute(base)) folders.push(win32.join(base, "Git", "cmd"));
  }
  return folders;
}

const STUB = "/usr/bin/git";

/**
 * Whether a program is the git of a Mac without the developer tools, which only opens their installer.
 *
 * @param hasTools Asks `xcode-select`, which opens nothing.
 */
export function isInstallerStub(
  path: string,
  platform: string = process.platform,
  hasTools = (): boolean => spawnSync("/usr/bin/xcode-select", ["--print-path"]).status === 0,
): boolean {
  return platform === "darwin" && path === STUB && !hasTools();
}

/** The absolute path of git. It is found beforehand because a sandbox would hide an ENOENT. */
export function findGit(name: string): string {
  const folders = gitFolders(process.env, process.platform);
  const found = findProgram(name, { folders });
  if (found !== undefined && !isInstallerStub(found)) return found;
  const behindStub = findProgram(name, { folders: folders.filter((it) => it !== dirname(STUB)) });
  if (behindStub !== undefined && behindStub !== STUB) return behindStub;
  throw new GitError(
    "E_GIT_MISSING",
    `The program "${name}" was not found. Ask the user to install git ${OLDEST_GIT} or newer ` +
      "and put it on PATH.",
  );
}

/** Compares two versions by their first two numbers. */
export function isAtLeast(version: string, least: string): boolean {
  const [major = 0, minor = 0] = version.split(".").map(Number);
  const [leastMajor = 0, leastMinor = 0] = least.split(".").map(Number);
  return major === leastMajor ? minor >= leastMinor : major > leastMajor;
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
