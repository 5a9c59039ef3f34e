import type { AstEditResult } from "../../../tools/hashline/syntax/values.ts";
import type { ChangeResult, FileRows } from "../../../tools/hashline/values.ts";
import { diffLines, withProblems } from "../code/line.ts";
import type { Translate } from "../messages.ts";
import { Files, type ShownFile } from "./parts.tsx";
import type { Describe } from "./view.ts";

/** What any writer changed: a diff for each file, with new errors under their lines. */
export const describeChange: Describe<ChangeResult & Partial<AstEditResult>> = (value, t) => {
  const { files, problems, dryRun, notices, rewritten, left } = value;
  const sum = (key: "added" | "removed") => files.reduce((sum, file) => sum + file[key], 0);
  return {
    path: files.length > 1 ? "" : files[0]?.path,
    counts: { added: sum("added"), removed: sum("removed") },
    facts: [
      files.length === 0 && t("noChange"),
      files.length > 1 ? t("files", files.length) : files[0]?.created && t("created"),
      rewritten && t("rewritten", rewritten),
      left && t("left", left),
      files.some(({ realigned }) => realigned) && t("tablesAligned"),
      dryRun && t("dryRun"),
    ],
    warning: countProblems(problems, t),
    notices,
    body: files.length > 0 && (() => <Files files={showChanges(value, t)} />),
  };
};

function showChanges({ files, problems }: ChangeResult, t: Translate): ShownFile[] {
  const changed = files.map((file): ShownFile => ({
    path: file.path,
    counts: file,
    lines: withProblems(
      diffLines(file.diff),
      problems.filter(({ path }) => path === file.path).flatMap(({ rows }) => rows),
    ),
    remarks: [
      file.created && t("created"),
      file.realigned && t("realigned", file.realigned),
      file.diffTruncated && t("diffCut"),
      file.note,
    ],
  }));
  const elsewhere = problems.filter(({ path }) => !files.some((file) => file.path === path));
  return [...changed, ...showProblems(elsewhere, t)];
}

/** How many new errors there are, if any. */
export function countProblems(problems: FileRows[], t: Translate): string | false {
  const count = problems.flatMap(({ rows }) => rows).length;
  return count > 0 && t("newErrors", count);
}

/** New errors that have no diff to stand in. */
export function showProblems(problems: FileRows[], t: Translate): ShownFile[] {
  return problems.map(({ path, rows }) => ({
    path,
    lines: rows,
    remarks: [t("newErrors", rows.length)],
  }));
}
