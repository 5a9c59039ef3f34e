import { readHead } from "../history/revisions.ts";
import type { CallOptions } from "../options.ts";
import type { Call } from "../process/call.ts";
import type { Branch, BranchList, Upstream } from "../types.ts";

const FORMAT = "%(HEAD)%00%(refname)%00%(objectname)%00%(symref)%00%(upstream)%00%(upstream:track)";

/** Which branches to list. */
export interface BranchOptions extends CallOptions {
  /** Also list remote-tracking branches. Default `false`. */
  all?: boolean;
}

/** Lists branches: the current one, then local and remote ones, latest commit first. */
export async function branches(call: Call, { all = false }: BranchOptions): Promise<BranchList> {
  const found = await readBranches(call, ["refs/heads", ...all ? ["refs/remotes"] : []]);
  let detached: string | null = null;
  if (!found.some((branch) => branch.current)) {
    const { branch, hash } = await readHead(call);
    if (branch === null) detached = hash;
    else found.push({ name: branch, current: true, remote: false, hash, upstream: null });
  }
  found.sort((a, b) => +b.current - +a.current || +a.remote - +b.remote);
  const textOf = (branch: Branch) => branch.name + JSON.stringify(branch.upstream);
  return { branches: call.bound(found, textOf, { bytes: call.budget.page }), detached };
}

/** The branches that `git for-each-ref` selects with `args`. */
export async function readBranches(call: Call, args: readonly string[]): Promise<Branch[]> {
  const command = ["for-each-ref", "--sort=-committerdate", `--format=${FORMAT}`, ...args];
  return (await call.lines(command)).flatMap((line) => {
    const [mark, ref = "", hash = "", symbolic, upstream = "", track = ""] = line.split("\0");
    if (symbolic) return [];
    return {
      name: shorten(ref),
      current: mark === "*",
      remote: ref.startsWith("refs/remotes/"),
      hash,
      upstream: upstream ? toUpstream(shorten(upstream), track) : null,
    };
  });
}

function shorten(ref: string): string {
  return ref.replace(/^refs\/(heads|remotes)\//, "");
}

function toUpstream(name: string, track: string): Upstream {
  if (track === "[gone]") return { name, gone: true, ahead: null, behind: null };
  const count = (pattern: RegExp) => Number(pattern.exec(track)?.[1] ?? 0);
  return { name, gone: false, ahead: count(/ahead (\d+)/), behind: count(/behind (\d+)/) };
}
