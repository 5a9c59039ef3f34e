import process from "node:process";
import { GitError } from "../git_error.ts";
import { LOG, parseCommits, readCommit } from "../history/commits.ts";
import { awaitsCommit, awaitsPick, readOperation, refuseDuring } from "../history/in_progress.ts";
import { type Head, readHead } from "../history/revisions.ts";
import { catchUpIndex } from "../index/catch_up.ts";
import {
  parseChanges,
  PLAIN_DIFF,
  type RawChange,
  readStaged,
  summarise,
} from "../index/changes.ts";
import { markerWarnings } from "../index/conflict_markers.ts";
import { awaitIndex } from "../index/lock.ts";
import { addToIndex, indexOnlyContent, select, type Selection } from "../index/selection.ts";
import type { GuardedOptions } from "../options.ts";
import {
  decodeRaw,
  joinRecords,
  literal,
  parentsOf,
  type RawPath,
  showPath,
  splitRecords,
  statPath,
} from "../paths.ts";
import type { Call } from "../process/call.ts";
import type { Outcome } from "../process/runner.ts";
import { saveSnapshot } from "../snapshots/snapshot.ts";
import type { CommitResult } from "../types.ts";
import { nameCommits, namePaths } from "../wording.ts";
import { guard } from "./guard.ts";

/** The message takes standard input, so the paths must fit on a command line, on Windows too. */
const MAX_PATH_CHARS = process.platform === "win32" ? 30_000 : 200_000;

/** What to commit. */
export interface CommitOptions extends GuardedOptions {
  /** The whole message. Lines that start with `#` are kept. */
  message: string;
  /**
   * Commit only these files or folders, as they are in the working tree, new files included.
   * Other staged work stays staged. Default: commit what is staged.
   */
  paths?: readonly string[];
  /** Replace the last commit. Needs `confirm` if that was pushed. Default `false`. */
  amend?: boolean;
  /** Allow a commit that changes nothing. Default `false`. */
  allowEmpty?: boolean;
}

/** Commits, with the user's hooks, identity and signing, and reads back what was made. */
export async function commit(call: Call, options: CommitOptions): Promise<CommitResult> {
  const { message, paths, amend = false, allowEmpty = false } = options;
  call.requireWorktree();
  if (typeof message !== "string" || message.trim() === "" || message.includes("\0")) {
    throw new GitError("E_GIT_ARGUMENT", "`message` is empty or holds a NUL. Describe the change.");
  }
  await awaitIndex(call);
  const survey = () => paths === undefined ? null : select(call, paths);
  let [head, state, selection] = await Promise.all([readHead(call), readOperation(call), survey()]);
  // The commit that concludes a merge must be new and whole. Where a rebase stopped on a conflict,
  // amending would rewrite the commit before.
  const breaksMerge = awaitsCommit(state) && (amend || selection !== null);
  const breaksRebase = amend && awaitsPick(call);
  if (state && (breaksMerge || breaksRebase)) {
    const next = "Stage the resolved files, then commit without `paths` or `amend`.";
    throw refuseDuring(state, amend ? "amending" : "a commit of only some paths", next);
  }
  const staged = await (selection?.staged() ?? readStaged(call));
  refuseConflicts(call, staged);
  const changes = selection ? selection.tracked.length + selection.untracked.length : staged.length;
  if (changes === 0 && !amend && !allowEmpty && state?.operation !== "merge") {
    if (!awaitsCommit(state)) throw nothingToCommit(selection);
    const message = `Nothing is staged for this ${state.operation}. Stage its changes, or pass ` +
      `over it with \`git ${state.operation} --skip\`.`;
    throw new GitError("E_GIT_NOTHING_STAGED", message);
  }
  // What was surveyed is stale once a person has had time to act.
  if (amend && await guardAmend(call, options, head)) selection = await survey();
  const only = selection && await preparePaths(call, selection);
  if (amend) {
    await saveSnapshot(call, { kind: "commits", reason: "Before amending", commits: [head.hash] });
  }
  try {
    await addToIndex(call, selection?.untracked ?? []);
    const outcome = await call.attempt([
      "commit",
      "--quiet",
      "--file=-",
      "--cleanup=whitespace",
      ...amend ? ["--amend"] : [],
      ...allowEmpty ? ["--allow-empty"] : [],
      ...only ? ["--only", "--", ...only.pathspecs] : [],
    ], {
      input: message,
      // Left alone, git makes up an address from the host's name. EMAIL is the user's own word.
      config: [
        "i18n.commitEncoding=UTF-8",
        ...process.env.EMAIL ? [] : ["user.useConfigOnly=true"],
      ],
    });
    if (outcome.exitCode !== 0) throw explainRefusal(call, outcome, selection);
  } catch (error) {
    throw await call.afterwards((call) =>
      cleanUpAfter(call, error, head, selection?.untracked ?? [])
    );
  }
  const made = await call.afterwards((call) => readBack(call, selection));
  const warnings = [...only?.warnings ?? [], ...made.warnings];
  if (head.branch === null && state?.operation !== "rebase") {
    warnings.push("HEAD is detached, so no branch has this commit. Make a branch to keep it.");
  }
  const rest = state?.queued && state.operation !== "am" && await call.afterwards(readOperation);
  if (rest && rest.queued) {
    warnings.push(
      `The ${rest.operation} is not over. Go on with \`git ${rest.operation} --continue\`.`,
    );
  }
  return { ...made, branch: head.branch, amended: amend ? head.hash : null, warnings };
}

function refuseConflicts(call: Call, staged: RawChange[]): void {
  const paths = staged.filter(({ kind }) => kind === "unmerged")
    .map(({ path }) => showPath(call.location, path));
  if (paths.length === 0) return;
  const message = `Conflicts are unresolved in ${
    namePaths(paths)
  }. Fix and stage them, then commit.`;
  throw new GitError("E_GIT_CONFLICTS", message);
}

function nothingToCommit(selection: Selection | null): GitError {
  const message = selection
    ? `These paths have no changes. ${selection.warnings.join(" ") || "Check the status."}`
    : "Nothing is staged. Name the files with `paths`, or stage them first.";
  return new GitError("E_GIT_NOTHING_STAGED", message);
}

/** Asks before a pushed commit is replaced. Returns whether a person was asked. */
async function guardAmend(call: Call, options: CommitOptions, head: Head): Promise<boolean> {
  if (head.hash === null) {
    throw new GitError("E_GIT_REVISION", "There is no commit to amend. Commit without `amend`.");
  }
  const format = "--format=%(if)%(symref)%(then)%(else)%(refname:lstrip=2)%(end)";
  const holders = await call.lines([
    "for-each-ref",
    format,
    "--contains",
    head.hash,
    "refs/remotes",
  ]);
  if (holders.length === 0) return false;
  const commits = call.bound([await readCommit(call, head.hash)], () => "");
  const summary = `Amending replaces a commit that is already on ${namePaths(holders)}, so the ` +
    `next push would need force:\n${nameCommits(commits)}`;
  const files = call.bound([], String);
  return await guard(call, options, { action: "amend-pushed", summary, commits, files }, head);
}

/** Checks a commit of some paths, and keeps any staged content that it would replace. */
async function preparePaths(
  call: Call,
  selection: Selection,
): Promise<{ pathspecs: string[]; warnings: string[] }> {
  const { covers, tracked, untracked, staged } = selection;
  const show = (paths: RawPath[]) => namePaths(paths.map((path) => showPath(call.location, path)));
  const isFile = (path: RawPath) => statPath(call.location, path)?.isDirectory() === false;
  // Git would track these again, and a file that was untracked on purpose often holds secrets.
  const dismissed = tracked.filter(({ staged, path }) => staged === "D" && isFile(path));
  if (dismissed.length > 0) {
    const message = `${
      show(dismissed.map(({ path }) => path))
    } is staged for removal but still on ` +
      "disk, and `paths` would add it back. Commit without `paths`, or stage it first to keep it.";
    throw new GitError("E_GIT_PATH", message);
  }
  const renamedFrom = (await staged()).flatMap(({ path, oldPath }) =>
    oldPath !== null && covers(path) && !covers(oldPath) &&
      statPath(call.location, oldPath) === undefined
      ? oldPath
      : []
  );
  const pathspecs = [...committable(call, selection), ...renamedFrom].map((path) =>
    decodeRaw(literal(path))
  );
  if (pathspecs.join("   ").length > MAX_PATH_CHARS) {
    const message =
      "These are too many files to commit by path. Stage them, then commit without `paths`.";
    throw new GitError("E_GIT_TOO_LARGE", message);
  }
  const warnings = [...selection.warnings];
  const index = await indexOnlyContent(call, selection, [
    ...tracked.map(({ path }) => path),
    ...untracked,
  ]);
  if (index.length > 0) {
    const ref = await saveSnapshot(call, { kind: "index", reason: "Before committing", index });
    warnings.push(
      `${show(index.map(({ path }) => path))} was partly staged; the working-tree content was ` +
        `committed. The staged version is kept in ${ref}.`,
    );
  }
  return { pathspecs, warnings };
}

/**
 * The changed files, one by one. Given a folder, git would also commit the local edits of files
 * marked assume-unchanged, which no status shows.
 */
function committable(call: Call, { tracked, untracked }: Selection): RawPath[] {
  const gone = new Set(
    tracked.filter(({ staged, unstaged }) => staged === "D" || unstaged === "D").map(({ path }) =>
      path
    ),
  );
  const present = [
    ...tracked.map(({ path }) => path).filter((path) => !gone.has(path)),
    ...untracked,
  ];
  // Git fails on a file that became a folder, but drops it by itself to make room for files there.
  const filled = new Set(present.flatMap(parentsOf));
  const removed = [...gone].filter((path) => !filled.has(path));
  const hollow = removed.find((path) => statPath(call.location, path)?.isDirectory());
  if (hollow === undefined) return [...present, ...removed];
  const message = `${showPath(call.location, hollow)} is now a folder with nothing to track. ` +
    "Stage it, then commit without `paths`.";
  throw new GitError("E_GIT_PATH", message);
}

function explainRefusal(call: Call, outcome: Outcome, selection: Selection | null): GitError {
  const output = call.excerpt(outcome.stderr);
  // Git dies with 128 on its own errors, and returns 1 when a hook refuses or nothing changed.
  if (outcome.exitCode !== 1) {
    const signing = /failed to write commit object|failed to sign|user\.signingkey/.test(output) &&
      !/insufficient permission|unable to create temporary file/.test(output);
    if (!signing) return call.failure(outcome);
    const message = "Signing failed, so nothing was committed. Ask the user to unlock or fix " +
      "their signing key; do not turn signing off.";
    return new GitError("E_GIT_SIGNING", message, { output });
  }
  if (/would make\s+it empty/.test(output)) {
    const message = `The amended commit would change nothing. ${call.remedies.allowEmptyCommit}`;
    return new GitError("E_GIT_NOTHING_STAGED", message);
  }
  // A hook's output goes to standard error, so this is git's own report of no changes.
  if (outcome.stdout.length > 0) return nothingToCommit(selection);
  if (/^error: Error building trees/m.test(output)) return call.failure(outcome);
  const message = "A hook refused, so nothing was committed. Fix what it reports, " +
    `${selection ? "" : "stage the fix, "}then commit again.`;
  return new GitError("E_GIT_HOOK", message, { output });
}

/** After a failure: says if the commit landed anyway, and otherwise unstages the new files. */
async function cleanUpAfter(
  call: Call,
  error: unknown,
  before: Head,
  added: RawPath[],
): Promise<unknown> {
  const { hash } = await readHead(call);
  const landed = hash !== before.hash;
  if (!landed && added.length > 0) {
    const input = joinRecords(added.filter((path) => statPath(call.location, path) !== undefined));
    await call.attempt(["update-index", "--force-remove", "-z", "--stdin"], { input });
  }
  if (!(error instanceof GitError)) return error;
  const stopped = error.code === "E_GIT_TIMEOUT" || error.code === "E_GIT_CANCELLED";
  if (landed) {
    let how = "failed";
    if (stopped) how = error.code === "E_GIT_TIMEOUT" ? "timed out" : "was cancelled";
    const message =
      `The call ${how}, but the commit was made: HEAD is now ${hash?.slice(0, 12)}. ` +
      "Check the log instead of committing again.";
    return new GitError(error.code, message, { output: error.output });
  }
  return stopped ? new GitError(error.code, `${error.message} Nothing was committed.`) : error;
}

async function readBack(
  call: Call,
  selection: Selection | null,
): Promise<Omit<CommitResult, "branch" | "amended">> {
  const last = ["-1", "--root", "--diff-merges=first-parent", "-M", "HEAD"];
  const [output, warnings, staged] = await Promise.all([
    call.run([...LOG, ...last, "--raw", "--numstat", ...PLAIN_DIFF, "--"]),
    markerWarnings(call, ["log", "--format=", "--no-show-signature", ...last]),
    selection ? readStaged(call) : [],
  ]);
  const [header = "", first = "", ...rest] = splitRecords(output);
  const changes = parseChanges([first.trimStart(), ...rest]);
  if (selection) warnings.push(...await catchUpIndex(call, selection, changes, staged));
  return {
    commit: parseCommits(decodeRaw(header))[0]!,
    ...summarise(call, changes, { count: call.limits.maxEntries }),
    warnings,
  };
}
