/** Works out what a list of paths stands for, and refuses a bad one before anything changes. */
import { GitError, type GitErrorCode } from "../git_error.ts";
import {
  decodeRaw,
  joinRecords,
  literal,
  parentsOf,
  pathsOf,
  type RawPath,
  resolvePath,
  showPath,
  splitRecords,
  statPath,
} from "../paths.ts";
import type { Call } from "../process/call.ts";
import { namePaths } from "../wording.ts";
import { GITLINK, NO_MODE, type RawChange, readStaged } from "./changes.ts";
import { type IndexEntry, readIndex, unwatchedIn } from "./entries.ts";
import { readPorcelain, type TrackedEntry } from "./porcelain.ts";

/** Past this, paths are not passed as arguments: Windows allows 32,767 characters in all. */
const MAX_ARGUMENT_CHARS = 20_000;

/** The files that a list of paths stands for. */
export interface Selection {
  /** The paths that were named. */
  named: RawPath[];
  /** Whether a path is named, or lies in a named folder. */
  covers(path: RawPath): boolean;
  /** The changed tracked files among them. A rename comes as its two halves. */
  tracked: TrackedEntry[];
  /** The new files among them, without ignored ones. */
  untracked: RawPath[];
  /** Everything that is staged, selected or not. It is read once, when first asked for. */
  staged(): Promise<RawChange[]>;
  warnings: string[];
}

export async function select(call: Call, paths: readonly string[]): Promise<Selection> {
  if (!Array.isArray(paths) || paths.length === 0) {
    throw new GitError("E_GIT_ARGUMENT", "`paths` is empty. Name at least one file or folder.");
  }
  const named = [...new Set(paths.map((path) => resolvePath(call.location, path)))];
  const pathspecs = named.map((path) => decodeRaw(literal(path)));
  const status = await readPorcelain(call, [
    "--untracked-files=all",
    "--no-renames",
    "--ignore-submodules=dirty",
    "--",
    ...pathspecs.join("   ").length > MAX_ARGUMENT_CHARS ? [] : pathspecs,
  ]);
  let reading: Promise<RawChange[]> | undefined;
  const staged = () => reading ??= readStaged(call);
  const wanted = new Set(named);
  const covers = (path: RawPath) => withAncestors(path).some((part) => wanted.has(part));
  const tracked = status.tracked.filter(({ path }) => covers(path));
  const others = status.untracked.filter(covers);
  // With every file listed, only another repository comes as a folder.
  const nested = others.filter((path) => path.endsWith("/"));
  const untracked = others.filter((path) => !path.endsWith("/"));
  const matched = new Set(
    [...pathsOf(tracked), ...untracked].flatMap(withAncestors),
  );
  const unchanged = named.filter((path) => path !== "" && !matched.has(path));
  await requireTracked(call, unchanged);
  const shown = nested.map((path) => showPath(call.location, path));
  const warnings = nested.length > 0 ? [`Left out other repositories: ${namePaths(shown)}.`] : [];
  const submodules = unchanged.filter((path) => statPath(call.location, `${path}/.git`))
    .map((path) => showPath(call.location, path));
  if (submodules.length > 0) {
    warnings.push(
      `Edits inside a submodule are left out: ${namePaths(submodules)}. ` +
        call.remedies.useInnerRepository,
    );
  }
  return { named, covers, tracked, untracked, staged, warnings };
}

/** A path, the folders above it and the top. */
function withAncestors(path: RawPath): RawPath[] {
  return ["", ...parentsOf(path), path];
}

/** Paths without a change must be tracked. Says why one is not. */
async function requireTracked(call: Call, paths: RawPath[]): Promise<void> {
  if (paths.length === 0) return;
  const { location } = call;
  const entries = splitRecords(await call.run(["ls-files", "-z", "--stage"]));
  const pathOf = (entry: string) => entry.slice(entry.indexOf("\t") + 1);
  const known = new Set(entries.map(pathOf).flatMap(withAncestors));
  const submodules = new Set(entries.filter((entry) => entry.startsWith(GITLINK)).map(pathOf));
  const unknown = paths.filter((path) => !known.has(path));
  const refuse = (code: GitErrorCode, bad: RawPath[], cause: string, next: string) => {
    if (bad.length === 0) return;
    const shown = namePaths(bad.map((path) => showPath(location, path)));
    throw new GitError(code, `${cause}: ${shown}. Nothing changed. ${next}`);
  };
  const isRepository = (folder: RawPath) =>
    submodules.has(folder) || statPath(location, `${folder}/.git`) !== undefined;
  refuse(
    "E_GIT_SUBMODULE",
    unknown.filter((path) => withAncestors(path).slice(1).some(isRepository)),
    "In a submodule or another repository",
    call.remedies.useInnerRepository,
  );
  refuse(
    "E_GIT_PATH",
    unknown.filter((path) => statPath(location, path) === undefined),
    "No such path",
    "Paths are literal, not globs; take them from the status.",
  );
  if (unknown.length === 0) return;
  const ignored = await call.attempt(["check-ignore", "-z", "--stdin"], {
    input: joinRecords(unknown.map((path) => `./${path}`)),
  });
  refuse(
    "E_GIT_IGNORED",
    splitRecords(ignored.stdout).map((path) => path.slice(2)),
    "Ignored by git",
    "Leave it out, or change the ignore rule if the user wants it tracked.",
  );
  refuse(
    "E_GIT_PATH",
    unknown,
    "Nothing that git can track",
    "Leave out empty or ignored folders and paths through links, and spell names as the status does.",
  );
}

/**
 * The content that only the index holds, among the entries that replacing `paths` would drop.
 * Besides the paths themselves, those are the files that stand where a folder must, or the reverse.
 */
export async function indexOnlyContent(
  call: Call,
  selection: Selection,
  paths: readonly RawPath[],
): Promise<IndexEntry[]> {
  const { tracked, covers } = selection;
  const replaced = new Set(paths);
  // A path that is in the index already has nothing in its way there.
  const indexed = new Set(pathsOf(tracked.filter(({ staged }) => staged !== "D")));
  const entering = paths.filter((path) => !indexed.has(path));
  const folders = new Set(entering.flatMap(parentsOf));
  const isDropped = (path: RawPath) =>
    folders.has(path) || withAncestors(path).some((part) => replaced.has(part));
  const dropped = tracked.filter(({ path, staged }) => staged !== "." && isDropped(path));
  const unwatched = dropped.some(({ unstaged }) => unstaged === ".")
    ? unwatchedIn(await readIndex(call))
    : null;
  const selected = dropped.filter(({ path, unstaged }) => unstaged !== "." || unwatched?.has(path))
    .flatMap(({ index }) => index);
  if (folders.size === 0 && entering.every(covers)) return selected;
  const others = (await selection.staged()).filter(({ path, mode }) =>
    mode !== NO_MODE && !covers(path) && isDropped(path)
  );
  return [...selected, ...others.map(({ path, mode, hash }) => ({ path, mode, hash, stage: 0 }))];
}

/** Makes a command read its paths from standard input, where no length limit applies. */
export function pathsOnInput(paths: readonly RawPath[]): { args: string[]; input: Uint8Array } {
  return {
    args: ["--pathspec-from-file=-", "--pathspec-file-nul"],
    input: joinRecords(paths.map(literal)),
  };
}

/** Puts the working-tree state of exactly these files in the index: all of them, or none. */
export async function addToIndex(call: Call, paths: readonly RawPath[]): Promise<void> {
  if (paths.length === 0) return;
  await call.run(["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], {
    input: joinRecords(paths),
  });
}
