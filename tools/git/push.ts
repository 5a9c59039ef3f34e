import { BOOLEAN, STRING } from "../schema.ts";
import { count, joinLines } from "../text.ts";
import { formatCommit, formatRef, list } from "./text.ts";
import { type GitTool, gitTool } from "./tool.ts";
import type { PushResult } from "./values.ts";

/** The model's text for `git_push`. Tags that were there already are only counted. */
export function formatPush(result: PushResult): string {
  const { remote, refs, upstreamSet, dropped, snapshot, message } = result;
  const shown = refs.items.filter(({ tag, kind }) => !tag || kind !== "up-to-date");
  const rest = refs.total - shown.length;
  // Changed refs come first, so if one unchanged ref fitted, all the rest are unchanged.
  const restUnchanged = shown.length < refs.items.length;
  return joinLines(
    refs.total === 0 ? "There are no tags to push." : `To ${remote}:`,
    ...shown.map(formatRef),
    rest > 0 &&
      (restUnchanged ? `${count(rest, "tag")} up-to-date` : `[truncated: ${rest} more]`),
    upstreamSet && `Upstream set to ${upstreamSet}.`,
    list(dropped, formatCommit, `dropped from the remote, kept in ${snapshot}`),
    message && `The remote says:\n${message}`,
  );
}

/** `git_push`. */
export const pushTool: GitTool = gitTool({
  name: "git_push",
  description: "Push a branch or all tags; sets upstream. force needs confirm.",
  parameters: {
    type: "object",
    properties: {
      remote: STRING,
      branch: STRING,
      tags: BOOLEAN,
      force: BOOLEAN,
      confirm: BOOLEAN,
    },
  },
  writes: true,
  run: (repository, args) => repository.push(args),
  format: formatPush,
});
