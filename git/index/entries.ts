/** Reads the entries of the index. */
import { type RawPath, splitRecords } from "../paths.ts";
import type { Call } from "../process/call.ts";
import { hashFiles } from "./changes.ts";

/** One version of a path in the index. Mode `000000` means that there is none. */
export interface IndexEntry {
  path: RawPath;
  mode: string;
  hash: string;
  /** 0, or in a conflict 1 for the base, 2 for ours and 3 for theirs. */
  stage: number;
}

/** Tells git not to look at a file, so that no status shows its edits. */
export type Mark = "assume-unchanged" | "skip-worktree";

/** The whole index, by path. Of a conflict, it has the last stage. */
export type Index = Map<RawPath, { hash: string; mark: Mark | null }>;

const MARKS: Record<string, Mark> = {
  h: "assume-unchanged",
  s: "skip-worktree",
  S: "skip-worktree",
};

export async function readIndex(call: Call): Promise<Index> {
  const index: Index = new Map();
  // A record is such as "H 100644 <hash> 0\t<path>".
  for (const record of splitRecords(await call.run(["ls-files", "-z", "-v", "--stage"]))) {
    const tab = record.indexOf("\t");
    const [tag = "", , hash = ""] = record.slice(0, tab).split(" ");
    index.set(record.slice(tab + 1), { hash, mark: MARKS[tag] ?? null });
  }
  return index;
}

/** The files that git was told not to look at, with their marks. */
export function unwatchedIn(index: Index): Map<RawPath, Mark> {
  const unwatched = new Map<RawPath, Mark>();
  for (const [path, { mark }] of index) if (mark !== null) unwatched.set(path, mark);
  return unwatched;
}

/** Those of some files on disk that git was told not to look at, and that have been edited. */
export async function hiddenEditsAmong(
  call: Call,
  index: Index,
  files: readonly RawPath[],
): Promise<RawPath[]> {
  const marked = files.filter((path) => index.get(path)?.mark);
  const hashes = await hashFiles(call, marked);
  return marked.filter((path, at) => hashes[at] !== index.get(path)!.hash);
}
