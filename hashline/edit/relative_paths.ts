/**
 * Names the relative paths, such as imports, that a file took along to another folder.
 *
 * @module
 */
import { dirname, join, parse, resolve } from "node:path";
import type { WrittenFile } from "../hooks.ts";
import { nameSome } from "../name_some.ts";

/** A path that begins with `./` or `../`, in quotes or as the target of a Markdown link. */
const RELATIVE_PATH = /(?<=["'`(])\.\.?\/[^\s"'`()]*/g;
/** Paths named for one file. */
const MAX_NAMED = 10;

/** A warning for each moved file whose unchanged relative paths now lead somewhere else. */
export function describeStalePaths(written: readonly WrittenFile[]): string[] {
  const moves = written.flatMap(({ movedFrom, ...file }) =>
    movedFrom ? [{ ...file, movedFrom }] : []
  );
  // An import may leave out the extension, or give that of the built file.
  const newPlaces = new Map(moves.map(({ movedFrom, path }) => [stem(movedFrom), stem(path)]));
  return moves.flatMap(({ path, displayPath, movedFrom, before = "", after }) => {
    const earlier = new Set(before.match(RELATIVE_PATH));
    const stale = [...new Set(after.match(RELATIVE_PATH))].filter((relative) => {
      const [meant, reached] = [movedFrom, path].map((from) =>
        stem(resolve(dirname(from), relative))
      );
      return earlier.has(relative) && reached !== meant && reached !== newPlaces.get(meant);
    });
    if (stale.length === 0) return [];
    return [`${displayPath} still has paths from its old folder: ${nameSome(stale, MAX_NAMED)}.`];
  });
}

function stem(path: string): string {
  const { dir, name } = parse(path);
  return join(dir, name);
}
