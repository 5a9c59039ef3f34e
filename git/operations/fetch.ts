import { GitError } from "../git_error.ts";
import { readHead } from "../history/revisions.ts";
import type { CallOptions } from "../options.ts";
import type { Call } from "../process/call.ts";
import { saveSnapshot } from "../snapshots/snapshot.ts";
import type { FetchResult, RefUpdate, RemoteFetch } from "../types.ts";
import { readBranches } from "./branches.ts";
import { chooseRemote, readRemoteConfig, type RemoteConfig } from "./remote_config.ts";

/** What to fetch. */
export interface FetchOptions extends CallOptions {
  /** A configured remote. Default: the current branch's, or `origin`. */
  remote?: string;
  /** Fetch every remote. Default `false`. */
  all?: boolean;
  /** Drop remote-tracking branches that the remote no longer has. Default `true`. */
  prune?: boolean;
}

/** The hash of each remote-tracking branch and tag, by its full name. */
type Refs = Map<string, string>;

/** Updates remote-tracking branches and gets new tags. Local branches and tags never change. */
export async function fetch(call: Call, options: FetchOptions): Promise<FetchResult> {
  const { all = false, prune = true } = options;
  if (all && options.remote) {
    throw new GitError("E_GIT_ARGUMENT", "`remote` and `all` exclude each other. Give one.");
  }
  const { branch } = await readHead(call);
  const readUpstream = async () =>
    branch === null
      ? null
      : (await readBranches(call, [`refs/heads/${branch}`]))[0]?.upstream ?? null;
  const [config, earlierUpstream, start, reflogs] = await Promise.all([
    readRemoteConfig(call),
    readUpstream(),
    readRefs(call),
    // Pruning deletes a branch's reflog too, with the commits that only it remembers.
    prune ? readReflogs(call) : [],
  ]);
  const names = all && config.remotes.length > 0
    ? config.remotes.filter((name) => config.get(`remote.${name}.skipfetchall`) !== "true")
    : [chooseRemote(config, options.remote, [config.get(`branch.${branch}.remote`)])];
  const remotes: RemoteFetch[] = [];
  const failures: GitError[] = [];
  const bytes = call.budget.fetchReports / names.length;
  let refs = start;
  try {
    for (const remote of names) {
      const outcome = await call.attempt([
        "fetch",
        prune ? "--prune" : "--no-prune",
        "--no-prune-tags",
        "--no-recurse-submodules",
        "--no-write-fetch-head",
        "--no-auto-gc", // It could delete what was pruned before the snapshot keeps it.
        "--show-forced-updates",
        "--refmap=",
        "--",
        remote,
        ...trackingRefspecs(config, remote),
      ], { config: ["fetch.output=full"] });
      const before = refs;
      // Git reports every ref that it changes.
      if (outcome.stderr !== "" || outcome.exitCode !== 0) refs = await readRefs(call);
      const failure = outcome.exitCode === 0 ? null : call.failure(outcome);
      if (failure) failures.push(failure);
      remotes.push({
        remote,
        refs: call.bound(compare(before, refs, outcome.stderr), ({ name }) => name.padEnd(60), {
          bytes,
        }),
        error: failure && { code: failure.code, message: failure.message.slice(0, bytes) },
      });
    }
  } catch (error) {
    await call.afterwards(async (call) =>
      keepLeftBehind(call, start, await readRefs(call), reflogs)
    );
    throw error;
  }
  const [snapshot, upstream] = await Promise.all([
    call.afterwards((call) => keepLeftBehind(call, start, refs, reflogs)),
    refs === start ? earlierUpstream : readUpstream(),
  ]);
  if (remotes.every(({ error, refs }) => error !== null && refs.total === 0) && failures[0]) {
    if (failures.length === 1) throw failures[0];
    const output = remotes.map(({ remote, error }) => `${remote}: ${error!.message}`).join("\n");
    throw new GitError(failures[0].code, "No remote could be fetched. See each one.", { output });
  }
  return { remotes, upstream, snapshot };
}

/** The configured refspecs that write only remote-tracking branches, so cannot harm local refs. */
function trackingRefspecs(config: RemoteConfig, remote: string): string[] {
  const configured = config.all(`remote.${remote}.fetch`);
  const tracking = configured.filter((refspec) => /^[^:]+:refs\/remotes\//.test(refspec));
  if (tracking.length === 0) tracking.push(`+refs/heads/*:refs/remotes/${remote}/*`);
  return [...tracking, ...configured.filter((refspec) => refspec.startsWith("^"))];
}

async function readRefs(call: Call): Promise<Refs> {
  const format = "--format=%(if)%(symref)%(then)%(else)%(refname) %(objectname)%(end)";
  const lines = await call.lines(["for-each-ref", format, "refs/remotes", "refs/tags"]);
  return new Map(lines.map((line) => line.split(" ") as [string, string]));
}

async function readReflogs(call: Call): Promise<[ref: string, hash: string][]> {
  const args = ["log", "--walk-reflogs", "--no-show-signature", "--format=%gD %H"];
  const lines = await call.lines([...args, "--glob=refs/remotes/*", "--"]);
  return lines.map((line) => line.split(/@\{.*\} /) as [string, string]);
}

function compare(before: Refs, after: Refs, report: string): RefUpdate[] {
  const forced = new Set([...report.matchAll(/^ \+ .* -> (\S+)/gm)].map((match) => match[1]));
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((ref): RefUpdate[] => {
    const from = before.get(ref) ?? null;
    const to = after.get(ref) ?? null;
    if (from === to) return [];
    const name = ref.replace(/^refs\/\w+\//, "");
    const moved = forced.has(name) ? "forced" : "updated";
    const kind = from === null ? "new" : to === null ? "pruned" : moved;
    return [{ name, tag: ref.startsWith("refs/tags/"), kind, from, to, reason: null }];
  });
}

/** Snapshots the commits that pruned or rewritten branches had, and that no branch or tag has. */
async function keepLeftBehind(
  call: Call,
  before: Refs,
  after: Refs,
  reflogs: [ref: string, hash: string][],
): Promise<string | null> {
  const tips = new Set([
    ...[...before].filter(([ref, hash]) => after.get(ref) !== hash),
    ...reflogs.filter(([ref]) => !after.has(ref)),
  ].map(([, hash]) => hash));
  if (tips.size === 0) return null;
  const args = ["rev-list", "--stdin", "--not", "--branches", "--tags", "--remotes", "--"];
  const orphans = await call.lines(args, { input: `${[...tips].join("\n")}\n` });
  const commits = orphans.filter((hash) => tips.has(hash));
  if (commits.length === 0) return null;
  return await saveSnapshot(call, { kind: "commits", reason: "Left behind by a fetch", commits });
}
