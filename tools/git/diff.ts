import { nameAllPaths, quotePath } from "../../git/wording.ts";
import { BOOLEAN, INTEGER, STRING } from "../schema.ts";
import { count, joinLines } from "../text.ts";
import { formatChange, formatCommit, formatFile } from "./text.ts";
import { type GitTool, gitTool } from "./tool.ts";
import type { Diff } from "./values.ts";

/** Drops the header lines that say nothing beyond the `---` and `+++` lines after them, or beyond the list of conflicts. */
function trimHeaders(patch: string): string {
  const files = patch.replace(/(?<=^|\n)\* Unmerged path [^\n]*\n/g, "").split(
    /(?<=\n)(?=diff --git )/,
  );
  return files.map((file, at) => {
    const trimmed = file.replace(/(?<=\n)index [0-9a-f]+\.\.[0-9a-f]+( 100\d+)?\n/, "");
    // After a file without hunks, bare `---` and `+++` lines would seem to belong to that one.
    if (at > 0 && !files[at - 1]!.includes("\n@@")) return trimmed;
    return trimmed.replace(/^diff --git .*\n(?:(?:new|deleted) file mode 100644\n)?(?=--- )/, "");
  }).join("").replace(/\n$/, "");
}

function formatTotals({ files, added, removed }: Diff): string {
  return `${count(files.total, "file")} +${added} -${removed}`;
}

function formatPatch(diff: Diff): string {
  const { files, patch, skip, next, continues } = diff;
  const listsFirst = skip === 0 && next !== null;
  const shown = files.items.length;
  // Git's patch says only that these are unmerged, and of most kinds it shows nothing more.
  const conflicts = listsFirst ? [] : diff.sections.filter(({ conflict }) => conflict !== null);
  return joinLines(
    listsFirst && joinLines(`${formatTotals(diff)}:`, ...files.items.map(formatFile)),
    listsFirst && files.truncated && `[more files: format=stat skip=${shown}]`,
    conflicts.length > 0 && joinLines("conflicts:", ...conflicts.map(formatFile)),
    continues !== null && `[continues ${quotePath(continues)}]`,
    trimHeaders(patch),
  );
}

function formatFiles(diff: Diff): string {
  const { format, files } = diff;
  if (files.items.length === 0) return "";
  const rows = files.items.map(format === "name-status" ? formatChange : formatFile);
  return joinLines(...rows, format === "stat" && formatTotals(diff));
}

function formatEmpty({ files, skip, stagedFiles }: Diff): string {
  if (files.total > 0) return `Nothing after skip=${skip}.`;
  if (!stagedFiles) return "No changes.";
  return `No unstaged changes. ${count(stagedFiles, "file")} staged: see staged=true.`;
}

/** The model's text for `git_diff`. */
export function formatDiff(diff: Diff): string {
  const { commit, untracked, next } = diff;
  return joinLines(
    commit && joinLines(formatCommit(commit), commit.body && `${commit.body}\n`),
    (diff.format === "patch" ? formatPatch(diff) : formatFiles(diff)) || formatEmpty(diff),
    next !== null && `[truncated; more: skip=${next}]`,
    untracked !== null && untracked.total > 0 &&
      `[untracked, so not in the diff: ${nameAllPaths(untracked)}]`,
  );
}

/** `git_diff`. */
export const diffTool: GitTool = gitTool({
  name: "git_diff",
  description: "Default: unstaged. base=HEAD: all uncommitted. target alone: that commit.",
  parameters: {
    type: "object",
    properties: {
      format: { type: "string", enum: ["patch", "stat", "numstat", "name-status"] },
      staged: BOOLEAN,
      base: STRING,
      target: STRING,
      path: STRING,
      skip: INTEGER,
    },
  },
  writes: false,
  run: (repository, args) => repository.diff(args),
  format: formatDiff,
});
