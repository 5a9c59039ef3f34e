import { GitError } from "../git_error.ts";
import { commitsOnlyIn, readCommit } from "../history/commits.ts";
import { readState } from "../history/in_progress.ts";
import { readHead } from "../history/revisions.ts";
import { NO_MODE } from "../index/changes.ts";
import { awaitIndex } from "../index/lock.ts";
import type { TrackedEntry } from "../index/porcelain.ts";
import { pathsOnInput } from "../index/selection.ts";
import type { CallOptions } from "../options.ts";
import { joinRecords, type RawPath, splitRecords, statPath } from "../paths.ts";
import type { Call } from "../process/call.ts";
import { isAtLeast } from "../process/program.ts";
import {
  protectedBy,
  readUncommitted,
  recordReset,
  requireResettable,
  type ResetRecord,
  showPaths,
  stagedOnly,
} from "../snapshots/reset_record.ts";
import { listSnapshots } from "../snapshots/snapshot.ts";
import { type Capture, capture, restoreTree, restrict } from "../snapshots/worktree_files.ts";
import type { ResetResult } from "../types.ts";

/** Which reset to undo. */
export interface UndoResetOptions extends CallOptions {
  /** The `snapshot` that a reset returned. Default: the last one in this working tree. */
  snapshot?: string;
}

/**
 * Puts back what a reset changed. Files that the reset did not touch keep their later edits.
 *
 * An undo is itself a reset with a snapshot, so a second one brings back what the first replaced.
 */
export async function undoReset(call: Call, options: UndoResetOptions): Promise<ResetResult> {
  call.requireWorktree();
  await awaitIndex(call);
  const [head, { source, record }] = await Promise.all([
    readHead(call),
    findRecord(call, options.snapshot),
  ]);
  const { mode, head: { branch, hash } } = record;
  const state = await requireResettable(call, mode);
  if (branch !== head.branch) {
    const where = branch === null ? "a detached HEAD" : `the branch ${branch}`;
    throw new GitError("E_GIT_NO_UNDO", `That reset was made on ${where}. Switch back to undo it.`);
  }
  const [to, dropped, entries] = await Promise.all([
    hash === null ? null : readCommit(call, hash),
    commitsOnlyIn(call, head.hash, [hash]),
    readUncommitted(call, mode),
  ]);
  const disk = mode === "hard" ? await captureTouched(call, source, record) : undefined;
  const replaced = disk ? await uncommittedAmong(call, disk, entries) : [];
  const before = { mode, head, state, entries, disk };
  const snapshot = await recordReset(call, before, `Before undoing a ${mode} reset`);
  await protectedBy(call, snapshot, () => restore(call, source, record, disk));
  const discarded = showPaths(call, [...stagedOnly(entries), ...replaced]);
  return { mode, undo: true, branch, from: head.hash, to, dropped, discarded, snapshot };
}

/** The snapshot's hash, which stays valid if the limit drops its ref meanwhile, and its record. */
async function findRecord(
  call: Call,
  asked: string | undefined,
): Promise<{ source: string; record: ResetRecord }> {
  const refs = await listSnapshots(call, "reset");
  const ref = asked ? refs.find((ref) => ref === asked) : refs.at(-1);
  if (ref === undefined) {
    const message = refs.length === 0
      ? "No reset in this working tree has a snapshot. For one made by other means, see `git reflog`."
      : `That is not a reset's snapshot. Leave it out to undo the last one, ${refs.at(-1)}.`;
    throw new GitError("E_GIT_NO_UNDO", message);
  }
  const [[source = ""], json] = await Promise.all([
    call.lines(["rev-parse", "--verify", ref]),
    call.run(["cat-file", "blob", `${ref}:reset.json`]),
  ]);
  return { source, record: JSON.parse(json.toString()) };
}

async function captureTouched(call: Call, source: string, record: ResetRecord): Promise<Capture> {
  const saved = await call.run(["ls-tree", "-r", "-z", "--name-only", source, "--", "files/"]);
  const written = splitRecords(saved).map((path) => path.slice("files/".length));
  return capture(call, { written, removed: record.absent });
}

async function uncommittedAmong(
  call: Call,
  { files }: Capture,
  entries: TrackedEntry[],
): Promise<RawPath[]> {
  const committed = new Set(splitRecords(await call.run(["ls-files", "-z"])));
  for (const { path } of entries) committed.delete(path);
  return [...files.keys()].filter((path) => !committed.has(path));
}

async function restore(
  call: Call,
  source: string,
  { mode, head, index, unwatched, announced, absent, restricted, applying }: ResetRecord,
  disk: Capture | undefined,
): Promise<void> {
  const { root, gitDir, gitVersion } = call.location;
  if (disk) {
    await restoreTree(call, `${source}:files`, root, absent.filter((path) => disk.files.has(path)));
    restrict(call, restricted);
  }
  if (head.hash === null) await call.run(["update-ref", "-d", "HEAD"]);
  if (head.hash !== null || mode !== "soft") {
    const how = mode === "soft" ? "--soft" : "--mixed";
    const target = head.hash === null ? [] : [head.hash];
    await call.run(["reset", "--quiet", how, "--no-recurse-submodules", ...target, "--"]);
  }
  // Before 2.35 a mixed reset forgets which files a sparse checkout leaves out. Later gits must not
  // be told: they would also delete the ignored files there.
  const forgetful = mode !== "soft" && !isAtLeast(gitVersion, "2.35");
  if (forgetful && readState(call, "info/sparse-checkout") !== null) {
    await call.attempt(["sparse-checkout", "reapply"]);
  }
  if (index.length > 0) {
    // Every path is cleared first, since its stages and a plain entry exclude each other.
    const input = joinRecords([
      ...index.map(({ hash, path }) => `0 ${hash} 0\t${path}`),
      ...index.filter(({ mode }) => mode !== NO_MODE)
        .map(({ mode, hash, stage, path }) => `${mode} ${hash} ${stage}\t${path}`),
    ]);
    await call.run(["update-index", "-z", "--index-info"], { input });
  }
  const present = announced.filter((path) => statPath(call.location, path)?.isFile());
  if (present.length > 0) {
    const { args, input } = pathsOnInput(present);
    await call.run(["add", "--intent-to-add", "--force", ...args], { input });
  }
  await restoreTree(call, `${source}:state`, gitDir);
  if (applying) await call.run(["update-ref", "--no-deref", ...applying]);
  if (mode !== "soft") await call.attempt(["update-index", "-q", "--unmerged", "--refresh"]);
  // Only now, since a refresh passes over marked files.
  for (const mark of ["skip-worktree", "assume-unchanged"]) {
    const paths = unwatched.flatMap(([path, had]) => had === mark ? path : []);
    if (paths.length === 0) continue;
    await call.run(["update-index", `--${mark}`, "-z", "--stdin"], { input: joinRecords(paths) });
  }
}
