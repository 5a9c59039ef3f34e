/** Parses git's `--raw` and `--numstat` output. */
import { quoteRaw, rawBytes, type RawPath, showPath, splitRecords } from "../paths.ts";
import type { Call } from "../process/call.ts";
import type { Bounded, Change, ChangeKind, ConflictKind, FileDiff } from "../types.ts";

/** The mode of a submodule's entry. */
export const GITLINK = "160000";
/** The mode of a side on which the file does not exist. */
export const NO_MODE = "000000";

/** Options that make a diff the same whatever is configured. */
export const PLAIN_DIFF: readonly string[] = [
  "--no-ext-diff",
  "--no-textconv",
  "--no-color",
  "--no-relative",
  "--ignore-submodules=none",
  "--submodule=short",
  "-z",
];

const KINDS: Record<string, ChangeKind> = {
  A: "added",
  D: "deleted",
  R: "renamed",
  C: "copied",
  T: "type-changed",
  U: "unmerged",
};

/** One changed file, as git reports it. */
export interface RawChange {
  path: RawPath;
  oldPath: RawPath | null;
  kind: ChangeKind;
  oldMode: string;
  mode: string;
  oldHash: string;
  /** Shortened unless git had `--no-abbrev`. All zeros if git has not hashed the file. */
  hash: string;
  /** Lines added and removed; `null` if binary; missing if git printed no counts. */
  counts?: [added: number, removed: number] | null;
  conflict?: ConflictKind;
}

export function kindOf(letter: string): ChangeKind {
  return KINDS[letter] ?? "modified";
}

/**
 * Reads the `-z` records of `--raw`, and those of `--numstat` that may follow them.
 *
 * An edit is `":100644 100644 a1 b2 M", "a.txt"` and later `"3\t1\ta.txt"`. A rename is
 * `":100644 100644 a1 b2 R90", "old", "new"` and later `"3\t1\t", "old", "new"`.
 */
export function parseChanges(records: readonly string[]): RawChange[] {
  const changes = new Map<RawPath, RawChange>();
  for (let at = 0; at < records.length;) {
    const record = records[at++]!;
    if (record.startsWith(":")) {
      const [oldMode = "", mode = "", oldHash = "", hash = "", status = ""] = record.slice(1)
        .split(" ");
      const oldPath = /^[RC]/.test(status) ? records[at++]! : null;
      const path = records[at++]!;
      // An unmerged file comes a second time, as a change against "ours".
      if (changes.has(path)) continue;
      changes.set(path, { path, oldPath, kind: kindOf(status[0]!), oldMode, mode, oldHash, hash });
      continue;
    }
    const [, added, removed, name] = /^(\S+)\t(\S+)\t(.*)$/s.exec(record) ?? [];
    if (name === undefined) continue;
    const isRename = name === "";
    const change = changes.get(isRename ? records[at + 1]! : name);
    if (isRename) at += 2;
    if (change) change.counts = added === "-" ? null : [Number(added), Number(removed)];
  }
  return [...changes.values()];
}

/** The paths of some changes, with both halves of a rename. */
export function touchedPaths(changes: readonly Pick<RawChange, "path" | "oldPath">[]): RawPath[] {
  return changes.flatMap(({ path, oldPath }) => oldPath === null ? path : [oldPath, path]);
}

/** How the index differs from HEAD. It never reads the working tree, so it is quick. */
export async function readStaged(call: Call, paths: readonly string[] = []): Promise<RawChange[]> {
  const output = await call.run([
    "diff",
    "--cached",
    "--raw",
    "--no-abbrev",
    "-M",
    ...PLAIN_DIFF,
    ...paths,
  ]);
  return parseChanges(splitRecords(output));
}

/** The hashes that files would have if they were staged, or as `options` of `hash-object` say. */
export async function hashFiles(
  call: Call,
  paths: readonly RawPath[],
  options: readonly string[] = [],
): Promise<string[]> {
  if (paths.length === 0) return [];
  const input = rawBytes(paths.map((path) => `${quoteRaw(path)}\n`).join(""));
  return await call.lines(["hash-object", ...options, "--stdin-paths"], { input });
}

export function showChange(
  { location }: Call,
  { path, oldPath, kind }: Pick<RawChange, "path" | "oldPath" | "kind">,
): Change {
  const from = oldPath === null ? null : showPath(location, oldPath);
  return { path: showPath(location, path), kind, oldPath: from };
}

export function changeText({ path, oldPath }: Change): string {
  return oldPath === null ? path : `${oldPath} -> ${path}`;
}

export function showFileDiff(call: Call, change: RawChange): FileDiff {
  const { counts, conflict = null, oldMode, mode } = change;
  const changesMode = oldMode !== mode && oldMode !== NO_MODE && mode !== NO_MODE;
  return {
    ...showChange(call, change),
    added: counts?.[0] ?? null,
    removed: counts?.[1] ?? null,
    binary: counts === undefined ? null : counts === null,
    conflict,
    modeChange: changesMode ? { from: oldMode, to: mode } : null,
  };
}

/** The files of a diff with their counts, and the sums over all of them. */
export function summarise(
  call: Call,
  changes: readonly RawChange[],
  { skip = 0, count = call.limits.maxDiffFiles } = {},
): { files: Bounded<FileDiff>; added: number; removed: number } {
  const shown = changes.slice(skip, skip + count).map((change) => showFileDiff(call, change));
  const textOf = (file: FileDiff) => `${changeText(file)}+${file.added}-${file.removed}`;
  const { items } = call.bound(shown, textOf, { count, bytes: call.budget.changedFiles });
  const sum = (side: 0 | 1) =>
    changes.reduce((total, { counts }) => total + (counts?.[side] ?? 0), 0);
  const truncated = skip + items.length < changes.length;
  return { files: { items, total: changes.length, truncated }, added: sum(0), removed: sum(1) };
}
