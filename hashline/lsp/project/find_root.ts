import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { isInside } from "../../../support/is_inside.ts";
import { ancestors } from "./find_program.ts";

/**
 * The root of the project that holds a file: the outermost folder with one of `markers`, since a
 * rename in one package must reach its siblings.
 *
 * The search ends at the repository's root or, outside a repository, at the workspace. With no
 * marker up to there, that folder is the root. A workspace outside a repository may be part of a
 * project, so there the nearest marker above it counts too.
 */
export function findRoot(path: string, markers: readonly string[], workspace: string): string {
  const home = homedir();
  const folders = [...ancestors(dirname(path))]
    .filter((folder) => folder === workspace || !isInside(folder, home));
  const marked = (folder: string) => markers.some((name) => existsSync(join(folder, name)));
  const repository = folders.findIndex((folder) => existsSync(join(folder, ".git")));
  const limit = repository >= 0 ? repository : folders.indexOf(workspace);
  return folders.slice(0, limit + 1).findLast(marked) ??
    (repository < 0 ? folders.slice(limit + 1).find(marked) : undefined) ??
    folders[limit] ?? dirname(path);
}
