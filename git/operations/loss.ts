/** Puts what a guarded operation would discard into words. */
import { reveal } from "../../support/reveal.ts";
import { noCommits } from "../history/commits.ts";
import { readState } from "../history/in_progress.ts";
import type { Call } from "../process/call.ts";
import type { Loss } from "../types.ts";
import { counted, nameAllPaths, nameCommits, namePaths, quotePath } from "../wording.ts";

type Facts = Omit<Loss, "summary">;

/** Completes a loss from what an operation knows of it. */
export function describeLoss(
  call: Call,
  known: Pick<Facts, "action" | "branch"> & Partial<Facts>,
): Loss {
  const facts: Facts = {
    repository: call.location.root,
    target: null,
    remoteBranches: [],
    operation: null,
    autostash: Boolean(known.operation) && readState(call, "MERGE_AUTOSTASH") !== null,
    commits: noCommits(),
    files: call.bound([], String),
    untracked: 0,
    ...known,
  };
  return { ...facts, summary: summarise(facts) };
}

/** A host may show only the start, or join the lines: each is whole sentences, the gist first. */
function summarise(facts: Facts): string {
  const { commits, files, autostash, untracked } = facts;
  return [
    gistOf(facts),
    untracked > 0 &&
    `That includes ${
      counted(untracked, "untracked or ignored file")
    }, which only an undo restores.`,
    autostash && "The edits that the merge set aside go to `git stash list`.",
    files.total > 0 && `${counted(files.total, "file")}: ${nameAllPaths(files)}.`,
    commits.total > 0 && `${counted(commits.total, "commit")}: ${nameCommits(commits, "; ")}.`,
  ].filter((line) => line !== false).map(reveal).join("\n");
}

function gistOf(facts: Facts): string {
  const place = `In ${quotePath(facts.repository)},`;
  const branch = facts.branch ?? "HEAD";
  const remote = namePaths(facts.remoteBranches);
  switch (facts.action) {
    case "hard-reset":
      return `${place} a hard reset of ${branch} to ${facts.target} ${discards(facts)}. ` +
        "It can be undone.";
    case "undo-reset":
      return `${place} undoing the reset of ${branch} ${discards(facts)}. That is later work; ` +
        "a second undo brings it back.";
    case "amend-pushed":
      return `${place} amending replaces 1 commit that is already on ${remote}, so the next ` +
        "push would need force.";
    case "force-push":
      return facts.commits.total === 0
        ? `${place} a force push to ${remote} drops no commit, so a plain push would do.`
        : `${place} a force push drops ${counted(facts.commits.total, "commit")} from ${remote}.`;
  }
}

function discards({ commits, files, operation }: Facts): string {
  if (commits.total === 0 && files.total === 0 && operation === null) return "discards nothing";
  const both = `discards ${counted(commits.total, "commit")} and uncommitted work in ` +
    counted(files.total, "file");
  return operation === null ? both : `${both}, and ends the ${operation} in progress`;
}
