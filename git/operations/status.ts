import { readOperation } from "../history/in_progress.ts";
import { readHead } from "../history/revisions.ts";
import { changeText, kindOf, showChange } from "../index/changes.ts";
import { CONFLICT_KINDS } from "../index/conflicts.ts";
import { readPorcelain, type TrackedEntry } from "../index/porcelain.ts";
import { showPath } from "../paths.ts";
import type { Call } from "../process/call.ts";
import type { Status, StatusChange, SubmoduleChange, Upstream } from "../types.ts";
import { readBranches } from "./branches.ts";

const SUBMODULE_FLAGS: SubmoduleChange[] = ["new commits", "modified content", "untracked content"];

/** Reads the state of the working tree and the index, without writing to either. */
export async function status(call: Call): Promise<Status> {
  call.requireWorktree();
  const [{ headers, tracked, untracked }, state] = await Promise.all([
    readPorcelain(call, [
      "--branch",
      "--ahead-behind",
      "--renames",
      "--untracked-files=normal",
      "--ignore-submodules=none",
    ]),
    readOperation(call),
  ]);
  const side = (name: "staged" | "unstaged") => {
    const entries = tracked.filter((entry) => !entry.conflicted && entry[name] !== ".");
    return call.bound(entries.map((entry) => toChange(call, entry, name)), changeText);
  };
  const conflicts = tracked.filter((entry) => entry.conflicted).map((entry) => ({
    path: showPath(call.location, entry.path),
    kind: CONFLICT_KINDS[entry.staged + entry.unstaged]!,
  }));
  const head = headers.get("branch.oid")!;
  const named = headers.get("branch.head")!;
  // "(detached)" is also a legal name for a branch.
  const branch = named === "(detached)" ? state?.branch ?? (await readHead(call)).branch : named;
  // While a rebase runs, HEAD is detached and the status says nothing of an upstream.
  const [rebased] = state?.branch ? await readBranches(call, [`refs/heads/${state.branch}`]) : [];
  return {
    branch,
    head: head === "(initial)" ? null : head,
    upstream: rebased?.upstream ?? toUpstream(headers),
    operation: state?.operation ?? null,
    staged: side("staged"),
    unstaged: side("unstaged"),
    untracked: call.bound(untracked.map((path) => showPath(call.location, path)), String),
    conflicted: call.bound(conflicts, ({ path, kind }) => path + kind),
  };
}

function toChange(call: Call, entry: TrackedEntry, side: "staged" | "unstaged"): StatusChange {
  const letter = entry[side];
  const oldPath = letter === "R" || letter === "C" ? entry.oldPath : null;
  const flags = SUBMODULE_FLAGS.filter((_, at) =>
    side === "unstaged" && entry.submodule[at + 1] !== "."
  );
  return {
    ...showChange(call, { path: entry.path, oldPath, kind: kindOf(letter) }),
    submodule: entry.submodule.startsWith("S") ? flags : null,
  };
}

function toUpstream(headers: Map<string, string>): Upstream | null {
  const name = headers.get("branch.upstream");
  if (name === undefined) return null;
  const counts = /^\+(\d+) -(\d+)$/.exec(headers.get("branch.ab") ?? "");
  if (counts === null) return { name, gone: true, ahead: null, behind: null };
  return { name, gone: false, ahead: Number(counts[1]), behind: Number(counts[2]) };
}
