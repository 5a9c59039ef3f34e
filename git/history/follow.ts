/** Lists the history of a file across its renames. */
import { parseChanges } from "../index/changes.ts";
import { decodeRaw, literal, type RawPath, splitRecords } from "../paths.ts";
import type { Call } from "../process/call.ts";
import type { Commit } from "../types.ts";
import { LOG, parseCommits } from "./commits.ts";

/** A commit in the history of a path, with what it takes to put two such histories in order. */
export interface PathCommit {
  commit: Commit;
  /** When it was committed, in seconds. Git lists commits by this time. */
  time: number;
  isMerge: boolean;
  /** The name that the file had before this commit, if this one renamed it. */
  renamedFrom: RawPath | null;
}

/** What {@linkcode LOG} prints, then the time and the parents. */
const PATH_LOG = [...LOG.slice(0, -1), `${LOG.at(-1)}%n%ct %p`];

/**
 * The newest `count` commits that touch a path, under this name or an earlier one.
 *
 * Git's `--follow` knows the earlier names, but leaves out merges that changed the file, and
 * miscounts `--skip`. So this joins it with the plain log, and the caller skips.
 *
 * @returns `renamesUnknown` if git could not compare files, as in a partial clone that is offline.
 */
export async function followPath(
  call: Call,
  revision: string,
  path: RawPath,
  count: number,
): Promise<{ commits: PathCommit[]; renamesUnknown: boolean }> {
  const log = (...options: string[]) =>
    call.attempt(
      [...PATH_LOG, `--max-count=${count}`, ...options, revision, "--", decodeRaw(literal(path))],
      { config: ["log.follow=false", "log.showRoot=true"] },
    );
  const [plain, followed] = await Promise.all([log(), log("--follow", "--raw", "--no-relative")]);
  if (plain.exitCode !== 0) throw call.failure(plain);
  const joined = interleave(
    splitRecords(plain.stdout).map(parseHeader),
    parseFollowed(splitRecords(followed.stdout), path),
  );
  return { commits: joined.slice(0, count), renamesUnknown: followed.exitCode !== 0 };
}

function parseHeader(record: string): PathCommit {
  const [time, ...parents] = record.slice(record.lastIndexOf("\n") + 1).split(" ");
  const [commit] = parseCommits(decodeRaw(record));
  return { commit: commit!, time: Number(time), isMerge: parents.length > 1, renamedFrom: null };
}

/** Reads records that are, for each commit, a header and then its `--raw` change of the file. */
function parseFollowed(records: string[], path: RawPath): PathCommit[] {
  const commits: PathCommit[] = [];
  for (let at = 0; at < records.length;) {
    const commit = parseHeader(records[at++]!);
    const status = records[at]?.trimStart() ?? "";
    if (!status.startsWith(":")) continue;
    const names = /[RC]\d*$/.test(status) ? 2 : 1;
    const [change] = parseChanges([status, ...records.slice(at + 1, at + 1 + names)]);
    at += 1 + names;
    // A path that was a folder has other names below it, and git cannot follow one.
    if (change!.path !== path || records[at]?.startsWith(":")) break;
    if (change!.kind === "renamed") {
      commit.renamedFrom = change!.oldPath;
      path = change!.oldPath!;
    }
    commits.push(commit);
    // Git would go on with the history of any other file that this one looked like when it was new.
    if (change!.kind === "copied") break;
  }
  return commits;
}

/**
 * Joins two lists that are each newest first, with no commit twice. Only the head of each list
 * decides what comes next, so a longer log starts with the shorter one, and pages agree.
 */
function interleave(plain: PathCommit[], followed: PathCommit[]): PathCommit[] {
  const renames = new Map(followed.map(({ commit, renamedFrom }) => [commit.hash, renamedFrom]));
  const joined = new Map<string, PathCommit>();
  for (let p = 0, f = 0; p < plain.length || f < followed.length;) {
    const [a, b] = [plain[p], followed[f]];
    if (a && joined.has(a.commit.hash)) {
      p++;
      continue;
    }
    const plainFirst = a && (!b || a.time > b.time || (a.time === b.time && a.isMerge));
    const next = plainFirst ? a : followed[f++]!;
    joined.set(next.commit.hash, { ...next, renamedFrom: renames.get(next.commit.hash) ?? null });
  }
  return [...joined.values()];
}
