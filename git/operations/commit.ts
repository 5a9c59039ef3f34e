import process from "node:process";
import { hasEscapedLineBreaks } from "../../support/escaped_line_breaks.ts";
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
import { describeNewMarkers } from "../index/conflict_markers.ts";
import type { IndexEntry } from "../index/entries.ts";
import { awaitIndex } from "../index/lock.ts";
import { addToIndex, indexOnlyContent, select, type Selection } from "../index/selection.ts";
import type { GuardedOptions } from "../options.ts";
import {
  decodeRaw,
  joinRecords,
  literal,
  parentsOf,
  pathsOf,
  type RawPath,
  showPath,
  splitRecords,
  statPath,
} from "../paths.ts";
import type { Call } from "../process/call.ts";
import type { Outcome } from "../process/runner.ts";
import { saveSnapshot } from "../snapshots/snapshot.ts";
import type { CommitResult, Loss } from "../types.ts";
import { namePaths } from "../wording.ts";
import { guard } from "./guard.ts";
import { describeLoss } from "./loss.ts";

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

/**
 * Commits, with the user's hooks, identity and signing, and reads back what was made.
 *
 * It needs `confirm` to add conflict markers, or to commit by path a file that is partly staged.
 */
export async function commit(call: Call, options: CommitOptions): Promise<CommitResult> {
  const { message, amend = false, allowEmpty = false } = options;
  call.requireWorktree();
  if (typeof message !== "string" || message.trim() === "" || message.includes("\0")) {
    throw new GitError("E_GIT_ARGUMENT", "`message` is empty or holds a NUL. Describe the change.");
  }
  await awaitIndex(call);
  const plan = await guard(call, options, () => planCommit(call, options));
  const { head, state, selection, only } = plan;
  const warnings = [...selection?.warnings ?? []];
  if (only && only.replaced.length > 0) {
    const index = only.replaced;
    const ref = await saveSnapshot(call, { kind: "index", reason: "Before committing", index });
    warnings.push(
      `${nameEntries(call, index)} was partly staged; the working-tree content was committed. ` +
        `The staged version is kept in ${ref}.`,
    );
  }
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
  warnings.push(...plan.markers, ...made.warnings);
  if (hasEscapedLineBreaks(message)) {
    warnings.push(
      "The message is one line with literal \\n in it. If line breaks were meant, amend it.",
    );
  }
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

/** Checks that a commit can be made, and finds what needs to be confirmed first. */
async function planCommit(call: Call, options: CommitOptions) {
  const { paths, amend = false, allowEmpty = false } = options;
  const [head, state, selection] = await Promise.all([
    readHead(call),
    readOperation(call),
    paths === undefined ? null : select(call, paths),
  ]);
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
  const files = selection
    ? [...selection.tracked, ...selection.untracked.map((path) => ({ path }))]
    : staged;
  if (files.length === 0 && !amend && !allowEmpty && state?.operation !== "merge") {
    if (!awaitsCommit(state)) throw nothingToCommit(selection);
    const message = `Nothing is staged for this ${state.operation}. Stage its changes, or pass ` +
      `over it with \`git ${state.operation} --skip\`.`;
    throw new GitError("E_GIT_NOTHING_STAGED", message);
  }
  const [loss, only, markers] = await Promise.all([
    amend ? lossByAmending(call, head) : null,
    selection && planPaths(call, selection),
    describeNewMarkers(call, selection ? "worktree" : "index", files),
  ]);
  const doubts = [...markers];
  if (only && only.replaced.length > 0) {
    doubts.push(
      `${nameEntries(call, only.replaced)} is partly staged, and \`paths\` commits the ` +
        "working-tree content in place of the staged version. To commit what is staged, leave " +
        "`paths` out.",
    );
  }
  return { loss, doubts, basis: head, head, state, selection, only, markers };
}

function nameEntries({ location }: Call, entries: readonly { path: RawPath }[]): string {
  return namePaths(entries.map(({ path }) => showPath(location, path)));
}

function refuseConflicts(call: Call, staged: RawChange[]): void {
  const unmerged = staged.filter(({ kind }) => kind === "unmerged");
  if (unmerged.length === 0) return;
  const message = `Conflicts are unresolved in ${nameEntries(call, unmerged)}. ` +
    "Fix and stage them, then commit.";
  throw new GitError("E_GIT_CONFLICTS", message);
}

function nothingToCommit(selection: Selection | null): GitError {
  const message = selection
    ? `These paths have no changes. ${selection.warnings.join(" ") || "Check the status."}`
    : "Nothing is staged. Name the files with `paths`, or stage them first.";
  return new GitError("E_GIT_NOTHING_STAGED", message);
}

/** What amending loses: nothing, unless the commit was pushed. */
async function lossByAmending(call: Call, head: Head): Promise<Loss | null> {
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
  if (holders.length === 0) return null;
  const commits = call.bound([await readCommit(call, head.hash)], () => "");
  const { branch } = head;
  return describeLoss(call, { action: "amend-pushed", branch, remoteBranches: holders, commits });
}

/** Checks a commit of some paths, and finds the staged content that it would replace. */
async function planPaths(
  call: Call,
  selection: Selection,
): Promise<{ pathspecs: string[]; replaced: IndexEntry[] }> {
  const { covers, tracked, untracked, staged } = selection;
  const isFile = (path: RawPath) => statPath(call.location, path)?.isDirectory() === false;
  // Git would track these again, and a file that was untracked on purpose often holds secrets.
  const dismissed = tracked.filter(({ staged, path }) => staged === "D" && isFile(path));
  if (dismissed.length > 0) {
    const message = `${nameEntries(call, dismissed)} is staged for removal but still on ` +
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
  // Git leaves staged a file that a sparse checkout keeps off the disk.
  const taken = tracked.filter(({ path, unstaged }) =>
    unstaged !== "." || statPath(call.location, path) !== undefined
  );
  const paths = [...pathsOf(taken), ...untracked];
  return { pathspecs, replaced: await indexOnlyContent(call, selection, paths) };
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
    ...pathsOf(tracked).filter((path) => !gone.has(path)),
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
  const [output, staged] = await Promise.all([
    call.run([...LOG, ...last, "--raw", "--numstat", ...PLAIN_DIFF, "--"]),
    selection ? readStaged(call) : [],
  ]);
  const [header = "", first = "", ...rest] = splitRecords(output);
  const changes = parseChanges([first.trimStart(), ...rest]);
  const warnings = selection ? await catchUpIndex(call, selection, changes, staged) : [];
  return {
    commit: parseCommits(decodeRaw(header))[0]!,
    ...summarise(call, changes, { count: call.limits.maxEntries }),
    warnings,
  };
}
