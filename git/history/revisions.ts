/** Resolves names to hashes, so that only hashes reach other commands. */
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { requireName } from "../arguments.ts";
import { GitError } from "../git_error.ts";
import type { Call } from "../process/call.ts";

export interface Head {
  /** `null` when detached. */
  branch: string | null;
  /** `null` before the first commit. */
  hash: string | null;
}

export function isShallow({ location }: Call): boolean {
  return existsSync(join(location.commonDir, "shallow"));
}

/** The usual HEAD, a branch in a file of its own, is not worth a process. */
function readLooseHead({ location: { gitDir, commonDir } }: Call): Head | undefined {
  try {
    const branch = /^ref: refs\/heads\/(.+)\n$/.exec(readFileSync(join(gitDir, "HEAD"), "utf8"))
      ?.[1];
    const hash = branch && readFileSync(join(commonDir, "refs/heads", branch), "utf8").trim();
    return hash && /^[0-9a-f]{40,64}$/.test(hash) ? { branch, hash } : undefined;
  } catch {
    return undefined;
  }
}

export async function readHead(call: Call): Promise<Head> {
  const loose = readLooseHead(call);
  if (loose !== undefined) return loose;
  const outcome = await call.attempt(["rev-parse", "HEAD", "--symbolic-full-name", "HEAD", "--"]);
  const [hash = "", ref = ""] = outcome.stdout.toString().split("\n");
  const branchOf = (ref: string) => ref.startsWith("refs/heads/") ? ref.slice(11) : null;
  if (outcome.exitCode === 0) return { branch: branchOf(ref), hash };
  const [unborn = ""] = await call.lines(["symbolic-ref", "HEAD"]);
  return { branch: branchOf(unborn), hash: null };
}

/** The hash of the object that a revision names, or `null`. */
export async function findObject(call: Call, revision: string): Promise<string | null> {
  const outcome = await call.attempt(["rev-parse", "-q", "--verify", "--end-of-options", revision]);
  // A reflog that is too short makes git die without a word.
  if (outcome.exitCode !== 0 && /^fatal: (?!no |log for|.*branch)/m.test(outcome.stderr)) {
    throw call.failure(outcome);
  }
  return /^[0-9a-f]+$/m.exec(outcome.exitCode === 0 ? outcome.stdout.toString() : "")?.[0] ?? null;
}

/** The hash of the commit that a caller's revision names. */
export async function resolveCommit(call: Call, revision: string): Promise<string> {
  requireName(revision);
  const loose = revision === "HEAD" && readLooseHead(call)?.hash;
  if (loose) return loose;
  // ":/text" searches messages, and would take a suffix for part of the text.
  const hash = await findObject(
    call,
    revision.startsWith(":/") ? revision : `${revision}^{commit}`,
  );
  if (hash !== null) return hash;
  const next = isShallow(call)
    ? "This clone is shallow, so older commits are missing: deepen it with `git fetch --unshallow`."
    : "Take a name or a hash from the branches or the log.";
  throw new GitError("E_GIT_REVISION", `"${revision}" names no commit. ${next}`);
}

/** Resolves both ends of `A..B` or `A...B` and joins them again; a single revision stays one. */
export async function resolveRange(call: Call, revision: string): Promise<string> {
  const range = /^(.*?)(\.{2,3})(.*)$/s.exec(revision);
  if (range === null || revision.startsWith(":/")) return await resolveCommit(call, revision);
  const ends = [range[1], range[3]].map((end) => resolveCommit(call, end || "HEAD"));
  return (await Promise.all(ends)).join(range[2]);
}
