/**
 * Finds installed programs.
 *
 * @module
 */
import { accessSync, constants, statSync } from "node:fs";
import { posix, win32 } from "node:path";
import process from "node:process";

/** Where and how to look for a program. */
export interface ProgramSearch {
  /** The folders to try, in order. Defaults to {@linkcode pathFolders}. */
  folders?: readonly string[];
  /** The endings that a program's file may have on Windows. Defaults to `.exe` alone. */
  windowsEndings?: readonly string[];
}

/**
 * The folders on PATH. Relative entries are left out: they would depend on where the host was
 * started, and let a project supply a program of its own under a trusted name.
 *
 * @param env The environment to read PATH from.
 * @param platform Whose spelling of paths to expect.
 */
export function pathFolders(
  env: Record<string, string | undefined> = process.env,
  platform: string = process.platform,
): string[] {
  const path = platform === "win32" ? win32 : posix;
  const entries = (env.PATH ?? "").split(path.delimiter);
  // Windows allows quotes around an entry.
  return entries.map((entry) => platform === "win32" ? entry.replaceAll('"', "") : entry)
    .filter((entry) => path.isAbsolute(entry));
}

/** The files that {@linkcode findProgram} tries, in order. */
export function programCandidates(
  name: string,
  search: ProgramSearch = {},
  platform: string = process.platform,
): string[] {
  const { folders = pathFolders(), windowsEndings = [".exe"] } = search;
  const path = platform === "win32" ? win32 : posix;
  const needsEnding = platform === "win32" &&
    !windowsEndings.some((ending) => name.toLowerCase().endsWith(ending));
  const files = needsEnding ? windowsEndings.map((ending) => name + ending) : [name];
  if (path.isAbsolute(name)) return files;
  return folders.flatMap((folder) => files.map((file) => path.join(folder, file)));
}

/**
 * Finds a program's file.
 *
 * @example Usage
 * ```ts
 * import assert from "node:assert/strict";
 *
 * assert.match(findProgram("git")!, /git(\.exe)?$/);
 * assert.equal(findProgram("git", { folders: [] }), undefined);
 * ```
 *
 * @param name The program's name, or its absolute path.
 * @param search Where to look. By default, on PATH.
 * @returns The first executable file of that name, if there is one.
 */
export function findProgram(name: string, search: ProgramSearch = {}): string | undefined {
  return programCandidates(name, search).find(isExecutable);
}

function isExecutable(path: string): boolean {
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
