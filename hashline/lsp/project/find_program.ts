import { readFileSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { findProgram, pathFolders } from "../../../support/find_program.ts";

/** An installed program. */
export interface Program {
  name: string;
  path: string;
  /** What starts it. */
  argv: string[];
}

/** A folder, then each of its parents. */
export function* ancestors(folder: string): Generator<string> {
  for (let last; folder !== last; last = folder, folder = dirname(folder)) yield folder;
}

/**
 * Looks for a program in `preferred`, in each `node_modules/.bin` from `folder` up, then on PATH.
 * A name with a slash is a path: absolute, or relative to `folder` or one of its parents.
 *
 * @param npmPackage The package that supplies it, so that Windows can start it without a shell.
 */
export function findServerProgram(
  name: string,
  folder: string | undefined,
  npmPackage?: string,
  preferred: readonly string[] = [],
): Program | undefined {
  const above = folder === undefined ? [] : [...ancestors(folder)];
  const folders = /[\\/]/.test(name) ? above : [
    ...preferred,
    ...above.map((parent) => join(parent, "node_modules", ".bin")),
    ...pathFolders(),
  ];
  const path = findProgram(name, { folders, windowsEndings: [".exe", ".cmd", ".bat"] });
  if (path === undefined) return undefined;
  const program = { name: basename(name), path, argv: [path] };
  if (!/\.(cmd|bat)$/i.test(path)) return program;
  const owner = npmPackage === undefined ? undefined : findPackage(program, npmPackage);
  const script = owner?.bin?.[name];
  const argv = script
    ? ["node", join(owner.folder, script)]
    : ["cmd.exe", "/d", "/c", "call", path];
  return { ...program, argv };
}

/** The major version of the npm package behind a program, if it can be told. */
export function packageVersion(program: Program, npmPackage: string): number | undefined {
  const version = findPackage(program, npmPackage)?.version;
  return version === undefined ? undefined : Number.parseInt(version);
}

function findPackage({ path }: Program, name: string) {
  // Behind a link; beside a shim in `.bin`; below a global shim on Windows.
  const folders = [
    join(realpathSync(path), "../.."),
    join(path, "../..", name),
    join(path, "../node_modules", name),
  ];
  for (const folder of folders) {
    try {
      const manifest: { name?: string; version?: string; bin?: Record<string, string> } = JSON
        .parse(readFileSync(join(folder, "package.json"), "utf8"));
      if (manifest.name === name) return { ...manifest, folder };
    } catch {
      // Not there; try the next layout.
    }
  }
  return undefined;
}
