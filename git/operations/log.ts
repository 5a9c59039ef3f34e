import { requireInteger } from "../arguments.ts";
import { LOG, parseCommits } from "../history/commits.ts";
import { requireKnownPath } from "../history/known_path.ts";
import { isShallow, readHead, resolveRange } from "../history/revisions.ts";
import type { CallOptions } from "../options.ts";
import { limitTo } from "../paths.ts";
import type { Call } from "../process/call.ts";
import type { Commit, Log } from "../types.ts";

/** Which commits to list. */
export interface LogOptions extends CallOptions {
  /** How many, at most `maxEntries`. Default: the limit `logCount`. */
  count?: number;
  /** How many to pass over. Default 0. */
  skip?: number;
  /** A branch, any other revision, or a range such as `main..HEAD`. Default `HEAD`. */
  branch?: string;
  /** Only commits that touch this file or folder. */
  path?: string;
}

/** Lists one page of commits, newest first. */
export async function log(call: Call, options: LogOptions): Promise<Log> {
  const { count: asked = call.limits.logCount, skip = 0, branch, path } = options;
  requireInteger("count", asked, 1);
  requireInteger("skip", skip, 0);
  const count = Math.min(asked, call.limits.maxEntries);
  const paths = limitTo(call.location, path);
  const revision = branch && branch !== "HEAD" ? await resolveRange(call, branch) : "HEAD";
  const outcome = await call.attempt(
    [...LOG, `--max-count=${count + 1}`, `--skip=${skip}`, revision, ...paths],
    { config: ["log.follow=false"] }, // Following renames miscounts --skip.
  );
  if (outcome.exitCode !== 0 && (revision !== "HEAD" || (await readHead(call)).hash !== null)) {
    throw call.failure(outcome);
  }
  if (outcome.stdout.length === 0 && skip === 0) await requireKnownPath(call, path, [revision]);
  const textOf = ({ shortHash, date, author, subject }: Commit) =>
    shortHash + date + author + subject;
  const page = call.bound(parseCommits(outcome.stdout.toString()), textOf, {
    count,
    bytes: call.budget.page,
  });
  return {
    commits: page.items,
    next: page.truncated ? skip + page.items.length : null,
    shallow: isShallow(call),
  };
}
