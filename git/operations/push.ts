import { requireName } from "../arguments.ts";
import { GitError } from "../git_error.ts";
import { commitsOnlyIn, noCommits } from "../history/commits.ts";
import { readOperation } from "../history/in_progress.ts";
import { findObject, readHead } from "../history/revisions.ts";
import type { GuardedOptions } from "../options.ts";
import type { Call } from "../process/call.ts";
import type { Outcome } from "../process/runner.ts";
import { saveSnapshot } from "../snapshots/snapshot.ts";
import type { Bounded, Commit, PushResult, RefUpdate } from "../types.ts";
import { counted, nameCommits } from "../wording.ts";
import { guard } from "./guard.ts";
import { describeLoss } from "./loss.ts";
import { chooseRemote, readRemoteConfig, type RemoteConfig } from "./remote_config.ts";

const KINDS: Record<string, RefUpdate["kind"]> = {
  "*": "new",
  " ": "updated",
  "+": "forced",
  "=": "up-to-date",
  "!": "rejected",
};

/** What to push. */
export interface PushOptions extends GuardedOptions {
  /** A configured remote. Default: the one that git would push the branch to. */
  remote?: string;
  /** A local branch, or one tag; it keeps its name on the remote. Default: the current branch. */
  branch?: string;
  /** Push all tags: alone, or with `branch` if that is named. Default `false`. */
  tags?: boolean;
  /** Replace commits on the remote branch that this one once had. Needs `confirm`. */
  force?: boolean;
}

/** Pushes a branch or tags. It never deletes a ref, and never forces a tag. */
export async function push(call: Call, options: PushOptions): Promise<PushResult> {
  const { tags = false, force = false } = options;
  const [config, ref] = await Promise.all([
    readRemoteConfig(call),
    tags && !options.branch ? null : resolveRef(call, options.branch),
  ]);
  const branch = ref?.startsWith("refs/heads/") ? ref.slice("refs/heads/".length) : null;
  if (force && (tags || branch === null)) {
    const message = "Tags are never forced, since nothing records what they pointed at. Push " +
      "them without `force`, or make a new tag.";
    throw new GitError("E_GIT_ARGUMENT", message);
  }
  const following = branch ?? (await readHead(call)).branch;
  const remote = chooseRemote(config, options.remote, [
    config.get(`branch.${following}.pushremote`),
    config.get("remote.pushdefault"),
    config.get(`branch.${following}.remote`),
  ]);
  const lease = force ? await takeLease(call, options, config, remote, branch!) : null;
  const first = branch !== null && await needsUpstream(call, config, remote, branch);
  // "on-demand" would push other repositories, by rules that are not ours.
  const submodules = config.get("push.recursesubmodules") ?? config.get("submodule.recurse");
  const outcome = await call.attempt([
    "push",
    "--porcelain",
    "--no-follow-tags",
    `--recurse-submodules=${/^(no|false|off|0)$/.test(submodules ?? "no") ? "no" : "check"}`,
    ...first ? ["--set-upstream"] : [],
    ...lease ? [`--force-with-lease=${ref}:${lease.tip}`] : [],
    "--",
    remote,
    // Naming both sides defeats any configured refspec, which might force.
    ...ref === null || (tags && branch === null) ? [] : [`${ref}:${ref}`],
    ...tags ? ["refs/tags/*:refs/tags/*"] : [],
  ], { config: [`remote.${remote}.mirror=false`, "color.ui=false"] }).catch(explainInterruption);
  const refs = parseRefs(call, outcome);
  if (outcome.exitCode !== 0) {
    const rewritten = refs.some(({ reason }) => reason === "non-fast-forward") &&
      branch !== null && await wasRewritten(call, remote, branch);
    throw explainRejection(call, outcome, refs, rewritten);
  }
  const said = outcome.stderr.match(/^remote:.*/gm)?.map((line) => line.slice(7).trim()) ?? [];
  return {
    remote,
    refs: call.bound(refs, ({ name }) => name.padEnd(40)),
    upstreamSet: first ? `${remote}/${branch}` : null,
    dropped: lease?.dropped ?? noCommits(),
    snapshot: lease?.snapshot ?? null,
    message: call.excerpt(said.join("\n")),
  };
}

/** The full name of the branch or tag to push. Only a ref that exists gets into a refspec. */
async function resolveRef(call: Call, name: string | undefined): Promise<string> {
  if (!name || name === "HEAD") {
    const { branch, hash } = await readHead(call);
    if (branch === null) {
      const rebased = (await readOperation(call))?.branch;
      if (rebased) {
        const message = `${rebased} keeps its old commits until its rebase is over. Finish that ` +
          "with `git rebase --continue`, then push.";
        throw new GitError("E_GIT_IN_PROGRESS", message);
      }
      const message = "HEAD is detached, so there is no branch to push. Name one with `branch`.";
      throw new GitError("E_GIT_DETACHED", message);
    }
    if (hash !== null) return `refs/heads/${branch}`;
    throw new GitError("E_GIT_REVISION", `${branch} has no commit to push. Commit first.`);
  }
  requireName(name);
  if (/^\+|[:*?[\\~^ ]/.test(name)) {
    const message = `"${name}" is a refspec or a pattern. Give the plain name of a local branch.`;
    throw new GitError("E_GIT_ARGUMENT", message);
  }
  const wanted = [`refs/heads/${name}`, `refs/tags/${name}`];
  if (/^refs\/(heads|tags)\//.test(name)) wanted.push(name);
  const found = await call.lines(["for-each-ref", "--format=%(refname)", ...wanted]);
  const ref = wanted.find((ref) => found.includes(ref));
  if (ref !== undefined) return ref;
  throw new GitError(
    "E_GIT_REVISION",
    `No local branch or tag is named "${name}". List the branches.`,
  );
}

/**
 * Whether this is a first push. A branch made from `origin/main` starts with that as its upstream,
 * which git's default rule would not push to, and would stay "ahead" after every push.
 */
async function needsUpstream(
  call: Call,
  config: RemoteConfig,
  remote: string,
  branch: string,
): Promise<boolean> {
  const upstream = config.get(`branch.${branch}.merge`);
  if (upstream === undefined) return true;
  return upstream !== `refs/heads/${branch}` && config.get(`branch.${branch}.remote`) === remote &&
    (config.get("push.default") ?? "simple") === "simple" &&
    await findObject(call, `refs/remotes/${remote}/${branch}`) === null;
}

/** Whether all that the branch lacks of the remote's, as last fetched, is commits it once had. */
async function wasRewritten(call: Call, remote: string, branch: string): Promise<boolean> {
  const ref = `refs/heads/${branch}`;
  const [tip, reflog] = await Promise.all([
    findObject(call, `refs/remotes/${remote}/${branch}`),
    call.lines(["rev-list", "--walk-reflogs", ref, "--"]),
  ]);
  const [lacking, unseen] = await Promise.all([
    commitsOnlyIn(call, tip, [ref]),
    commitsOnlyIn(call, tip, [ref, ...reflog]),
  ]);
  return lacking.total > 0 && unseen.total === 0;
}

/** Checks what a force push would drop, gets leave for it, and keeps it. */
async function takeLease(
  call: Call,
  options: PushOptions,
  config: RemoteConfig,
  remote: string,
  branch: string,
): Promise<{ tip: string; dropped: Bounded<Commit>; snapshot: string | null }> {
  const ref = `refs/heads/${branch}`;
  const name = `${remote}/${branch}`;
  const tip = await readRemoteTip(call, config, remote, branch);
  if (tip !== null && await findObject(call, `${tip}^{commit}`) === null) {
    const message = `${name} has commits that were never fetched, so nothing was pushed. Fetch, ` +
      "then merge them or rebase onto them.";
    throw new GitError("E_GIT_UNSEEN_COMMITS", message);
  }
  const { dropped } = await guard(call, options, async () => {
    const [local, reflog] = await Promise.all([
      findObject(call, ref),
      call.lines(["rev-list", "--walk-reflogs", ref, "--"]),
    ]);
    // A pinned lease turns off git's own --force-if-includes, so this is that check.
    const [unseen, dropped] = await Promise.all([
      commitsOnlyIn(call, tip, [local, ...reflog]),
      commitsOnlyIn(call, tip, [local]),
    ]);
    if (unseen.total > 0) {
      const message = `${name} has ${counted(unseen.total, "commit")} that ${branch} never had, ` +
        `so nothing was pushed. Merge them or rebase onto them.\n${nameCommits(unseen)}`;
      throw new GitError("E_GIT_UNSEEN_COMMITS", message);
    }
    const facts = { branch, remoteBranches: [name], commits: dropped };
    return { loss: describeLoss(call, { action: "force-push", ...facts }), basis: local, dropped };
  });
  const reason = `Before a force push to ${name}`;
  const snapshot = dropped.total > 0
    ? await saveSnapshot(call, { kind: "commits", reason, commits: [tip] })
    : null;
  // An empty lease means that the branch must not exist yet.
  return { tip: tip ?? "", dropped, snapshot };
}

async function readRemoteTip(
  call: Call,
  config: RemoteConfig,
  remote: string,
  branch: string,
): Promise<string | null> {
  // ls-remote would ask the fetch URL. What we last pushed is then the best guess, and a wrong
  // guess only fails the lease.
  if (config.get(`remote.${remote}.pushurl`) !== undefined) {
    return await findObject(call, `refs/remotes/${remote}/${branch}`);
  }
  const lines = await call.lines(["ls-remote", "--", remote, `refs/heads/${branch}`]);
  return lines.map((line) => line.split("\t")).find(([, ref]) => ref === `refs/heads/${branch}`)
    ?.[0] ?? null;
}

function parseRefs(call: Call, { stdout }: Outcome): RefUpdate[] {
  const pattern = /^([ +*=!])\t[^\t:]*:refs\/(heads|tags)\/([^\t]+)\t(.*)$/gm;
  const refs = [...stdout.toString().matchAll(pattern)].map((match): RefUpdate => {
    const [, flag = "", space, name = "", summary = ""] = match;
    const [, from = null, to = null] = /^([0-9a-f]+)\.{2,3}([0-9a-f]+)/.exec(summary) ?? [];
    const reason = flag === "!" ? call.excerpt(/\((.*)\)/.exec(summary)?.[1] ?? summary) : null;
    return { name, tag: space === "tags", kind: KINDS[flag]!, from, to, reason };
  });
  const rank = ({ kind }: RefUpdate) => kind === "rejected" ? 0 : kind === "up-to-date" ? 2 : 1;
  return refs.sort((a, b) => rank(a) - rank(b));
}

function explainInterruption(error: unknown): never {
  if (!(error instanceof GitError && /TIMEOUT|CANCELLED/.test(error.code))) throw error;
  throw new GitError(error.code, `${error.message} The push may have landed: fetch to see.`);
}

function explainRejection(
  call: Call,
  outcome: Outcome,
  all: RefUpdate[],
  rewritten: boolean,
): GitError {
  const refs = all.filter(({ kind }) => kind !== "up-to-date");
  const said = outcome.stderr.replace(/^error: failed to push some refs.*/m, "");
  if (!refs.some(({ kind }) => kind === "rejected")) {
    const failure = call.failure(outcome);
    // Git stops in this way, before it sends anything, only when the pre-push hook fails.
    const hook = outcome.exitCode === 1 && said !== outcome.stderr &&
      !/^fatal:/m.test(said);
    if (!hook) return failure;
    const message = "A hook refused, so nothing was pushed. Fix what it reports, then push again.";
    return new GitError("E_GIT_HOOK", message, { output: call.excerpt(outcome.stdout + said) });
  }
  const reasons = refs.map(({ reason }) => reason).join();
  let next = "Fix what the remote reports.";
  if (rewritten) {
    next = "It has commits that were amended, rebased or reset away here, and a merge would " +
      "bring them back. If they are meant to go, `force` shows what it would drop.";
  } else if (/fetch first|non-fast-forward|stale info/.test(reasons)) {
    next = "Fetch, merge the remote's commits or rebase onto them, then push again.";
  } else if (reasons.includes("already exists")) {
    next = "The remote has another tag of that name; use a new name.";
  }
  const lines = refs.map(({ name, kind, reason }) =>
    `${name}: ${kind}${reason ? ` (${reason})` : ""}`
  );
  return new GitError("E_GIT_REJECTED", `The remote rejected a ref. ${next}`, {
    output: call.excerpt(`${lines.join("\n")}\n${said}`),
    refs: refs.slice(0, call.limits.maxEntries),
  });
}
