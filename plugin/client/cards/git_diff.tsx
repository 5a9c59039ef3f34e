import type { Diff, FileDiff } from "../../../tools/git/values.ts";
import { changesOnlyEndings, diffLines } from "../code/line.ts";
import { parseHunks, splitPatch } from "../code/patch.ts";
import type { Translate } from "../messages.ts";
import { Changes, Commits, describeFile, Paths } from "./git_parts.tsx";
import { Files, type ShownFile } from "./parts.tsx";
import type { Describe } from "./view.ts";

/** A page of a diff: its patch, then the changed files that are not on this page. */
export const describeDiff: Describe<Diff> = (value, t) => {
  const { files, compared, skip, next, untracked, stagedFiles, commit } = value;
  const conflicts = files.items.filter((file) => file.conflict || file.kind === "unmerged");
  const none = stagedFiles ? t("onlyStaged", stagedFiles) : t("noChange");
  return {
    counts: value,
    facts: [
      files.total > 0 ? t("files", files.total) : (stagedFiles || !untracked?.total) && none,
      compared === "staged" && t("staged"),
      untracked?.total && t("untrackedCount", untracked.total),
      skip && t("continued"),
    ],
    states: [
      conflicts.length && t("conflictCount", new Set(conflicts.map(({ path }) => path)).size),
      next !== null && t("moreFollow"),
    ],
    body: Boolean(files.total || untracked?.total || commit) && (() => {
      const patched = showPatch(value, t);
      const paths = new Set(patched.map(({ path }) => path));
      const items = files.items.filter(({ path }) => !paths.has(path));
      const total = files.total - (value.patch ? paths.size : skip);
      const hasOtherPages = value.patch && (skip > 0 || next !== null);
      return (
        <>
          <Commits title={t("commits")} of={{ items: commit ? [commit] : [] }} />
          <Files files={patched} />
          <Changes
            title={t(hasOtherPages ? "otherPages" : "changes")}
            of={{ items, total }}
            hasCounts={value.format !== "name-status"}
          />
          {untracked && <Paths title={t("untracked")} of={untracked} />}
        </>
      );
    }),
  };
};

function showPatch({ patch, sections, continues, files }: Diff, t: Translate): ShownFile[] {
  const lines = patch.split("\n");
  // Data from 0.1.0 has no sections.
  const parts: (Partial<FileDiff> & { path: string; start: number; end: number })[] = sections ??
    splitPatch(lines, continues)
      .map((part) => ({ ...files.items.find(({ path }) => path === part.path), ...part }));
  return parts.map((file, index) => {
    const shown = diffLines(parseHunks(lines.slice(file.start, file.end)));
    return {
      path: file.path,
      isGone: file.kind === "deleted",
      lines: shown,
      counts: { added: file.added ?? null, removed: file.removed ?? null },
      remarks: [
        file.kind && file.kind !== "modified" && !file.conflict && t(file.kind),
        ...describeFile(file, t, true),
        changesOnlyEndings(shown, file) && t("endingsOnly"),
        index === 0 && file.path === continues && t("continued"),
      ],
    };
  });
}
