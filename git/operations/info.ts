import { isShallow, readHead } from "../history/revisions.ts";
import type { Call } from "../process/call.ts";
import { redactUrl } from "../redact.ts";
import type { Remote, RepositoryInfo } from "../types.ts";

/** Describes the repository. */
export async function info(call: Call): Promise<RepositoryInfo> {
  const [head, lines] = await Promise.all([readHead(call), call.lines(["remote", "-v"])]);
  const remotes = new Map<string, Remote>();
  for (const line of lines) {
    const [, name, address] = /^([^\t]*)\t(.*) \((?:fetch|push)\)/.exec(line) ?? [];
    if (name === undefined || address === undefined) continue;
    const url = redactUrl(address);
    const remote = remotes.get(name);
    if (remote === undefined) remotes.set(name, { name, url, pushUrls: [] });
    else if (url !== remote.url) remote.pushUrls.push(url);
  }
  const { root, bare, gitDir, commonDir, gitVersion } = call.location;
  return {
    root,
    branch: head.branch,
    head: head.hash,
    bare,
    shallow: isShallow(call),
    linkedWorktree: gitDir !== commonDir,
    remotes: call.bound([...remotes.values()], (remote) => JSON.stringify(remote)),
    gitVersion,
  };
}
