/**
 * What a search must say of the files in which it could not look.
 *
 * @module
 */
import type { Searcher } from "./ripgrep.ts";
import { Scope, type ScopeOptions } from "./scope.ts";

/** Text that is written with other bytes in another encoding, itself or as an escape or a class. */
const BEYOND_ASCII = /[^\0-\x7f]|\\[pPuUx]/;

/** Lists the files with a line that is not UTF-8, as `.` matches no such byte. */
const NOT_UTF8 = ["--files-with-matches", "--invert-match", "--regexp=^.*$"];

/** Names the files in other encodings, if the pattern could be in one without being found. */
export async function describeOtherEncodings(
  searcher: Searcher,
  where: ScopeOptions,
  pattern: string,
): Promise<string[]> {
  if (!BEYOND_ASCII.test(pattern)) return [];
  const scope = new Scope(searcher, where);
  const paths = await scope.list(NOT_UTF8);
  return paths.length
    ? [`Not UTF-8, so text beyond ASCII cannot match in: ${scope.name(paths)}.`]
    : [];
}

/** Names the files with a NUL byte that match. */
export function describeBinaries(scope: Scope, paths: readonly string[]): string[] {
  return paths.length
    ? [`Binary files also match; name one in path for its rows: ${scope.name(paths)}.`]
    : [];
}

/** Counts the files and folders that ripgrep could not read, from what it printed about them. */
export function describeUnreadable(stderr: string): string[] {
  const [first, ...rest] = stderr.split("\n").filter((line) => line.includes("(os error"));
  if (first === undefined) return [];
  const more = rest.length ? `, and ${rest.length} more` : "";
  return [`Some files were not searched: ${first.replace(/^rg: /, "")}${more}`];
}
