import { BOOLEAN, STRING } from "../schema.ts";
import { joinLines } from "../text.ts";
import { formatDistance, formatRef, list } from "./text.ts";
import { type GitTool, gitTool } from "./tool.ts";
import type { FetchResult, RemoteFetch } from "./values.ts";

function formatRemote({ remote, refs, error }: RemoteFetch): string {
  const failure = error && `${remote} failed: [${error.code}] ${error.message}`;
  return joinLines(list(refs, formatRef), failure) || `${remote}: nothing new`;
}

/** The model's text for `git_fetch`. */
export function formatFetch({ remotes, upstream, snapshot }: FetchResult): string {
  return joinLines(
    joinLines(...remotes.map(formatRemote)) || "Every remote is set to be skipped.",
    upstream && `This branch -> ${upstream.name}, ${formatDistance(upstream)}`,
    snapshot && `Commits that no branch has any more are kept in ${snapshot}.`,
  );
}

/** `git_fetch`. */
export const fetchTool: GitTool = gitTool({
  name: "git_fetch",
  description: "Prunes by default.",
  parameters: {
    type: "object",
    properties: {
      remote: STRING,
      all: BOOLEAN,
      prune: BOOLEAN,
    },
  },
  writes: true,
  run: (repository, args) => repository.fetch(args),
  format: formatFetch,
});
