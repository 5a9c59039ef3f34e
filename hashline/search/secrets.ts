/**
 * Keeps `.env` files, which hold passwords, out of a search that did not name them. One that git
 * tracks, such as `.env.example`, is no secret.
 *
 * @module
 */
import { basename, dirname, resolve } from "node:path";
import { findProgram } from "../../support/find_program.ts";
import { collect } from "../../support/spawn.ts";
import type { Searcher } from "./ripgrep.ts";

/** Files that git is asked about in one search. Any more count as untracked. */
const MAX_ASKED = 50;

/** Picks the untracked `.env*` files. Git runs only if there is such a name. */
export async function findSecrets(searcher: Searcher, paths: readonly string[]): Promise<string[]> {
  const suspects = paths.filter((path) => basename(path).startsWith(".env"));
  const tracked = await Promise.all(
    suspects.slice(0, MAX_ASKED).map((path) => isTracked(searcher, path)),
  );
  return suspects.filter((_, index) => !tracked[index]);
}

/** Whatever keeps git from saying so, such as its absence, leaves a file untracked. */
async function isTracked({ root, spawn, signal }: Searcher, path: string): Promise<boolean> {
  // Windows would look for a bare name in the file's folder first.
  const program = findProgram("git");
  if (program === undefined) return false;
  // A repository's own settings could name programs: a file monitor, or one that fetches objects.
  const env = { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "none" };
  const git = [program, "-c", "core.fsmonitor=false", "--literal-pathspecs"];
  const argv = [...git, "ls-files", "--error-unmatch", "--", basename(path)];
  try {
    return (await collect(spawn({ argv, cwd: resolve(root, dirname(path)), env, signal }), 0))
      .exitCode === 0;
  } catch {
    signal?.throwIfAborted();
    return false;
  }
}
