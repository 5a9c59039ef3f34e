/**
 * Finds the file that was probably meant by a path that names none.
 *
 * @module
 */
import { existsSync } from "node:fs";
import { dirname, posix } from "node:path";
import { distance } from "fastest-levenshtein";
import { toDisplayPath } from "../display_path.ts";
import { Refusal } from "../errors.ts";
import type { FileTarget } from "../files.ts";
import { nameSome } from "../name_some.ts";
import { listFiles } from "./list_files.ts";
import type { Searcher } from "./ripgrep.ts";

/** Time for listing a workspace. One that takes longer yields no suggestions from afar. */
const LISTING_MS = 1000;
const MAX_SUGGESTED = 3;
const MAX_FOLDERS = 12;
/** Characters by which a name may be mistyped, if it is at least five times as long. */
const MAX_TYPOS = 2;

/** The refusal for a missing file or folder, with the closest names that exist. */
export async function suggestNames(searcher: Searcher, missing: FileTarget): Promise<Refusal> {
  const { root, spawn } = searcher;
  const signal = AbortSignal.any([
    AbortSignal.timeout(LISTING_MS),
    ...searcher.signal ? [searcher.signal] : [],
  ]);
  const folder = toDisplayPath(root, dirname(missing.path));
  const lists = await Promise.allSettled([
    listFiles({ root, spawn, signal }),
    existsSync(dirname(missing.path))
      ? listFiles({ root, spawn, signal }, { path: folder, args: ["--files", "--max-depth=1"] })
      : [],
  ]);
  searcher.signal?.throwIfAborted();
  const files = lists.flatMap((list) => list.status === "fulfilled" ? list.value : [])
    .map((path) => toDisplayPath(root, path));
  const folders = new Set(files.map((path) => posix.dirname(path)));
  const close = findCloseNames(missing.displayPath, [...new Set(files), ...folders]);
  const next = close.length
    ? `Did you mean ${close.join(" or ")}?`
    : `Check the path.${describeTopFolders(missing.displayPath, [...folders])}`;
  return new Refusal("E_NOT_FOUND", `${missing.displayPath} does not exist. ${next}`);
}

/** For a path whose first folder is a wrong guess, such as `src`: those that there are. */
function describeTopFolders(missing: string, folders: readonly string[]): string {
  const [first] = missing.split("/");
  const top = new Set(folders.map((folder) => folder.split("/")[0]).filter(isPlainName));
  if (!isPlainName(first) || top.has(first) || top.size === 0) return "";
  return ` The top folders are ${nameSome([...top].sort(), MAX_FOLDERS)}.`;
}

/** Whether a name could be that of a visible folder in the workspace. */
function isPlainName(name: string): boolean {
  return /^[^.:]+$/.test(name);
}

/**
 * The paths whose last part is most like that of `wanted`, the most alike as a whole first. Case,
 * spaces, dashes, a leading `@` and the form of accents make no difference; the ending makes little.
 */
export function findCloseNames(wanted: string, paths: readonly string[]): string[] {
  const whole = simplify(wanted.slice(-300));
  const { base, name } = posix.parse(whole);
  const typos = Math.min(MAX_TYPOS, Math.floor(base.length / 5));
  const scored = paths.flatMap((path) => {
    const other = simplify(path);
    const parts = posix.parse(other);
    const isClose = parts.name === name ||
      (Math.abs(parts.base.length - base.length) <= typos && distance(parts.base, base) <= typos);
    return isClose ? [{ path, score: distance(other, whole) - (parts.base === base ? 3 : 0) }] : [];
  }).sort((a, b) => a.score - b.score);
  return scored.filter(({ score }) => score <= scored[0].score + MAX_TYPOS)
    .slice(0, MAX_SUGGESTED).map(({ path }) => path);
}

function simplify(path: string): string {
  return path.normalize("NFKC").toLowerCase().replaceAll("\\", "/").replace(/^@|[\s_'"`-]/g, "");
}
