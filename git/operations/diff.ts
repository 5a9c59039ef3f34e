import { Buffer } from "node:buffer";
import { requireInteger, requireOneOf } from "../arguments.ts";
import { GitError } from "../git_error.ts";
import { readBody, readCommit } from "../history/commits.ts";
import { readOperation } from "../history/in_progress.ts";
import { requireKnownPath } from "../history/known_path.ts";
import {
  findObject,
  isShallow,
  readHead,
  resolveCommit,
  resolveRange,
} from "../history/revisions.ts";
import {
  hashFiles,
  parseChanges,
  PLAIN_DIFF,
  type RawChange,
  readStaged,
  showFileDiff,
  summarise,
} from "../index/changes.ts";
import { readConflicts } from "../index/conflicts.ts";
import type { CallOptions } from "../options.ts";
import { limitTo, pathsOf, showPath, splitRecords } from "../paths.ts";
import type { Call } from "../process/call.ts";
import type { Bounded, Diff, DiffFormat, PatchSection } from "../types.ts";
import { type PageSection, PatchPager } from "./patch_pager.ts";

const FORMATS: DiffFormat[] = ["patch", "stat", "numstat", "name-status"];

/** What to compare. With none of `staged`, `base` and `target`: the working tree and the index. */
export interface DiffOptions extends CallOptions {
  /** How much to say of each file. Default `patch`. */
  format?: DiffFormat;
  /** Compare the index with `base`, or with HEAD. Default `false`. */
  staged?: boolean;
  /** The old side: a revision, or a range such as `main...HEAD`, which gives both sides. */
  base?: string;
  /** The new side. Without `base`, this commit is compared with its first parent. */
  target?: string;
  /** Only this file or folder. */
  path?: string;
  /** Patch lines to pass over, or files in the other formats. Default 0. */
  skip?: number;
}

/** Compares two of the working tree, the index and commits, and returns one page. */
export async function diff(call: Call, options: DiffOptions): Promise<Diff> {
  const { format = "patch", skip = 0 } = options;
  requireOneOf("format", format, FORMATS);
  requireInteger("skip", skip, 0);
  const paths = limitTo(call.location, options.path);
  const { compared, sides } = await resolveSides(call, options);
  const showsOneCommit = Boolean(options.target) && !options.base && skip === 0;
  const commit = showsOneCommit ? await readMessage(call, sides[1]!) : null;
  const pageBytes = call.budget.patch - Buffer.byteLength(commit?.body ?? "");
  const pager = new PatchPager(skip, Math.max(pageBytes, 1), call.location.prefix);
  const args = [
    "--raw",
    // Counts also tell a changed file from one that was only touched.
    ...format !== "name-status" || compared === "worktree" ? ["--numstat"] : [],
    ...format === "patch" ? ["--patch", ...pager.prefixOptions] : [],
    ...sides,
    ...paths,
  ];
  const [found, untracked] = await Promise.all([
    streamDiff(call, args, pager),
    compared === "worktree" && skip === 0 ? listUntracked(call, paths) : null,
  ]);
  let changes = compared === "worktree" ? await dropTouched(call, found) : found;
  if (changes.length === 0) await requireKnownPath(call, options.path, [...sides, "HEAD"]);
  if (compared !== "commits") changes = await withConflicts(call, changes, paths);
  const counted = format !== "name-status";
  if (!counted) changes = changes.map((change) => ({ ...change, counts: undefined }));
  const { files, added, removed } = summarise(call, changes, format === "patch" ? {} : { skip });
  const page = pager.finish();
  if (format !== "patch" && files.truncated) page.next = skip + files.items.length;
  const nothingUnstaged = compared === "worktree" && !options.base && changes.length === 0;
  return {
    format,
    compared,
    commit,
    files,
    added: counted ? added : null,
    removed: counted ? removed : null,
    ...page,
    sections: describeSections(call, page.sections, changes),
    continues: page.continues === null ? null : showPath(call.location, page.continues),
    skip,
    untracked,
    stagedFiles: nothingUnstaged ? (await readStaged(call, paths)).length : null,
  };
}

/** A commit's message shares the first page with its patch, and takes at most half. */
async function readMessage(call: Call, hash: string): Promise<NonNullable<Diff["commit"]>> {
  const [commit, body] = await Promise.all([
    readCommit(call, hash),
    readBody(call, hash, Math.floor(call.budget.patch / 2)),
  ]);
  return { ...commit, body };
}

async function resolveSides(
  call: Call,
  { staged, base, target }: DiffOptions,
): Promise<{ compared: Diff["compared"]; sides: string[] }> {
  const range = base?.includes("..") && !base.startsWith(":/");
  if ((staged && (target || range)) || (range && target)) {
    const message = "These arguments name more than two sides. Give `base` with `target`, " +
      "`base` with `staged`, or a range alone.";
    throw new GitError("E_GIT_ARGUMENT", message);
  }
  if (base && range) return { compared: "commits", sides: [await resolveRange(call, base)] };
  if (target) {
    const [from, to] = await Promise.all([
      base ? resolveCommit(call, base) : null,
      resolveCommit(call, target),
    ]);
    return { compared: "commits", sides: [from ?? await parentOf(call, to), to] };
  }
  call.requireWorktree();
  const from = base ? [await resolveBase(call, base)] : [];
  if (staged) return { compared: "staged", sides: ["--cached", ...from] };
  // Without --ours, a conflicted file comes as a combined diff in another format.
  return { compared: "worktree", sides: base ? from : ["--ours"] };
}

/** Before the first commit, "everything since HEAD" is still a fair question. */
async function resolveBase(call: Call, base: string): Promise<string> {
  if (base !== "HEAD") return await resolveCommit(call, base);
  return (await readHead(call)).hash ?? await emptyTree(call);
}

async function parentOf(call: Call, hash: string): Promise<string> {
  const parent = await findObject(call, `${hash}^`);
  if (parent !== null) return parent;
  const cutOff = isShallow(call) &&
    (await call.lines(["cat-file", "commit", hash]))[1]!.startsWith("parent ");
  return cutOff ? await resolveCommit(call, `${hash}^`) : await emptyTree(call);
}

async function emptyTree(call: Call): Promise<string> {
  return (await call.lines(["hash-object", "-t", "tree", "--stdin"]))[0]!;
}

/** Runs the diff, which lists its files and then its patch, until the page is full. */
async function streamDiff(call: Call, args: string[], pager: PatchPager): Promise<RawChange[]> {
  const listing: string[] = [];
  let inPatch = false;
  await call.run(["--no-optional-locks", "diff", "-M", ...PLAIN_DIFF, ...args], {
    // Even without optional locks, a diff would rewrite the index to refresh it.
    config: [
      "diff.autoRefreshIndex=false",
      "core.quotePath=false",
      "diff.suppressBlankEmpty=false",
    ],
    consume(chunk) {
      const text = chunk.toString("latin1");
      if (inPatch) return pager.push(text);
      // Two NULs in a row end the list of files, and the first may have ended the chunk before.
      const lastCharacter = listing.at(-1)?.at(-1) ?? "\0";
      const secondNul = (lastCharacter + text).indexOf("\0\0");
      if (secondNul < 0) {
        listing.push(text);
        return true;
      }
      inPatch = true;
      listing.push(text.slice(0, secondNul));
      return pager.push(text.slice(secondNul + 1));
    },
  });
  return parseChanges(listing.join("").split("\0").slice(0, -1));
}

/** With an index that is not refreshed, git also lists files of which only the time changed. */
async function dropTouched(call: Call, changes: RawChange[]): Promise<RawChange[]> {
  const listed = changes.filter(({ kind, counts }) => kind !== "modified" || counts !== undefined);
  const binaries = listed.filter(({ kind, counts, mode, oldMode, hash }) =>
    kind === "modified" && counts === null && mode === oldMode && /^0+$/.test(hash)
  );
  const hashes = await hashFiles(call, pathsOf(binaries));
  const same = new Set(binaries.filter(({ oldHash }, at) => hashes[at]!.startsWith(oldHash)));
  return listed.filter((change) => !same.has(change));
}

async function withConflicts(
  call: Call,
  changes: RawChange[],
  paths: string[],
): Promise<RawChange[]> {
  // Compared with a commit, a conflicted file is listed as an ordinary change.
  const mayConflict = changes.some(({ kind }) => kind === "unmerged") || await readOperation(call);
  if (!mayConflict) return changes;
  const conflicts = await readConflicts(call, paths);
  return changes.map((change) => {
    const conflict = conflicts.get(change.path);
    if (conflict === undefined) return change;
    return { ...change, conflict: conflict.kind, counts: conflict.binary ? null : change.counts };
  });
}

function describeSections(
  call: Call,
  sections: PageSection[],
  changes: RawChange[],
): PatchSection[] {
  const byPath = new Map(changes.map((change) => [change.path, change]));
  return sections.flatMap(({ path, start, end }) => {
    const change = byPath.get(path);
    return change ? { ...showFileDiff(call, change), start, end } : [];
  });
}

async function listUntracked(call: Call, paths: string[]): Promise<Bounded<string>> {
  const args = ["ls-files", "-z", "--others", "--exclude-standard", "--directory"];
  const found = splitRecords(await call.run([...args, "--no-empty-directory", ...paths]));
  const shown = found.map((path) => showPath(call.location, path));
  return call.bound(shown, String, { bytes: call.budget.untrackedFiles });
}
