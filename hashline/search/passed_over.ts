/**
 * What a search must say of the files in which it could not look.
 *
 * @module
 */
import { UTF_8 } from "../text/encoding.ts";
import { runOnFiles, type Searcher } from "./ripgrep.ts";
import { Scope, type ScopeOptions } from "./scope.ts";

/** Text that is written with other bytes in another encoding, itself or as an escape or a class. */
const BEYOND_ASCII = /[^\0-\x7f]|\\[pPuUx]/;

/** Lists the files with a line that is not UTF-8, as `.` matches no such byte. */
const NOT_UTF8 = ["--files-with-matches", "--invert-match", "--regexp=^.*$"];
/** Lists the files with a byte beyond ASCII. */
const NOT_ASCII = ["--files-with-matches", "--encoding=none", "--regexp=(?-u)[\\x80-\\xff]"];

/** Lists the files that may be UTF-16 without a byte-order mark: ASCII with a NUL between. */
const MAYBE_UTF16 = [
  "--files-with-matches",
  "--text",
  // As text, a binary file can be one line, which ripgrep would hold in memory.
  "--max-filesize=32M",
  "--encoding=none",
  "--regexp=(?-u)\\x00[\\t-~]\\x00[\\t-~]\\x00",
];

/** Whether a search as UTF-8 could miss a pattern in a file of this encoding. */
export function dependsOnEncoding(pattern: string, encoding: string): boolean {
  return BEYOND_ASCII.test(pattern) || encoding.startsWith("utf-16");
}

/**
 * Names the files in which a query matches as UTF-16. It costs another pass over the folder, so it is
 * for a search that found nothing.
 */
export async function describeUnmarkedUtf16(
  searcher: Searcher,
  where: ScopeOptions,
  query: readonly string[],
): Promise<string[]> {
  const scope = new Scope(searcher, where);
  const suspects = await scope.list(MAYBE_UTF16);
  const notices = await Promise.all(["utf-16le", "utf-16be"].map(async (encoding) => {
    const args = [...query, `--encoding=${encoding}`, "--files-with-matches", "--null"];
    const paths = (await runOnFiles(searcher, args, suspects)).split("\0").slice(0, -1);
    return paths.length ? [`May match with encoding "${encoding}": ${scope.name(paths)}.`] : [];
  }));
  return notices.flat();
}

/**
 * Names the files in other encodings, if the pattern could be in one without being found.
 *
 * @param searched The absolute paths of files that were searched in their own encoding.
 */
export async function describeOtherEncodings(
  searcher: Searcher,
  where: ScopeOptions,
  pattern: string,
  encoding: string,
  searched: Pick<ReadonlySet<string>, "has">,
): Promise<string[]> {
  if (!BEYOND_ASCII.test(pattern)) return [];
  const scope = new Scope(searcher, where);
  const paths = (await scope.list(NOT_UTF8)).filter((path) => !searched.has(path));
  if (encoding === UTF_8) {
    const cause = "Not UTF-8, so text beyond ASCII matches only with their encoding";
    return paths.length ? [`${cause}: ${scope.name(paths)}.`] : [];
  }
  const others = new Set(paths);
  const inUtf8 = (await scope.list(NOT_ASCII)).filter((path) => !others.has(path));
  const cause = `UTF-8, so text beyond ASCII may match only without encoding "${encoding}"`;
  return inUtf8.length ? [`${cause}: ${scope.name(inUtf8)}.`] : [];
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
