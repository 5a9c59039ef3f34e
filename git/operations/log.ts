import { requireInteger } from "../arguments.ts";
import { LOG, parseCommits, readBody } from "../history/commits.ts";
import { followPath } from "../history/follow.ts";
import { requireKnownPath } from "../history/known_path.ts";
import { isShallow, readHead, resolveRange } from "../history/revisions.ts";
import type { CallOptions } from "../options.ts";
import { limitTo, resolvePath, showPath, statPath } from "../paths.ts";
import type { Call } from "../process/call.ts";
import type { Log, LoggedCommit } from "../types.ts";

/** The largest count that git takes. */
const MAX_COUNT = 2 ** 31 - 1;

/** Which commits to list. */
export interface LogOptions extends CallOptions {
  /** How many, at most `maxEntries`. Default: the limit `logCount`. */
  count?: number;
  /** How many to pass over. Default 0. */
  skip?: number;
  /** A branch, any other revision, or a range such as `main..HEAD`. Default `HEAD`. */
  branch?: string;
  /** Only commits that touch this file or folder. A file is followed across its renames. */
  path?: string;
}

/** Lists one page of commits, newest first. A commit that is alone on its page has its body. */
export async function log(call: Call, options: LogOptions): Promise<Log> {
  const { count: asked = call.limits.logCount, skip = 0, branch, path } = options;
  requireInteger("count", asked, 1);
  requireInteger("skip", skip, 0);
  const count = Math.min(asked, call.limits.maxEntries);
  const revision = branch && branch !== "HEAD" ? await resolveRange(call, branch) : "HEAD";
  const isUnborn = revision === "HEAD" && (await readHead(call)).hash === null;
  // One more than the page holds tells whether another page follows.
  const { commits: found, ...caveats } = isUnborn
    ? { commits: [] }
    : await readCommits(call, revision, path, skip, count + 1);
  if (found.length === 0 && skip === 0) await requireKnownPath(call, path, [revision]);
  const textOf = ({ shortHash, date, author, subject, renamedFrom }: LoggedCommit) =>
    shortHash + date + author + subject + (renamedFrom ?? "");
  const { items, truncated } = call.bound(found, textOf, { count, bytes: call.budget.page });
  if (items.length === 1) items[0]!.body = await readBody(call, items[0]!.hash, call.budget.page);
  const next = truncated ? skip + items.length : null;
  return { commits: items, next, shallow: isShallow(call), ...caveats };
}

async function readCommits(
  call: Call,
  revision: string,
  input: string | undefined,
  skip: number,
  count: number,
): Promise<Pick<Log, "commits" | "renamesUnknown">> {
  const { location } = call;
  const path = input ? resolvePath(location, input) : "";
  if (path !== "" && !statPath(location, path)?.isDirectory()) {
    const found = await followPath(call, revision, path, Math.min(skip + count, MAX_COUNT));
    const commits = found.commits.slice(skip).map(({ commit, renamedFrom }) => ({
      ...commit,
      body: null,
      renamedFrom: renamedFrom && showPath(location, renamedFrom),
    }));
    return found.renamesUnknown ? { commits, renamesUnknown: true } : { commits };
  }
  const output = await call.run(
    [...LOG, `--max-count=${count}`, `--skip=${skip}`, revision, ...limitTo(location, input)],
    { config: ["log.follow=false"] },
  );
  const commits = parseCommits(output.toString())
    .map((commit) => ({ ...commit, body: null, renamedFrom: null }));
  return { commits };
}
