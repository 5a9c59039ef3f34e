import type { AstEditResult } from "../../../tools/hashline/syntax/values.ts";
import type {
  ChangedFile,
  ChangeResult,
  FileRows,
  ReversedCall,
} from "../../../tools/hashline/values.ts";
import { diffLines, withProblems } from "../code/line.ts";
import { isMessageKey, type Translate } from "../messages.ts";
import { usePage } from "../page.ts";
import { Files, LineCounts, List, type ShownFile } from "./parts.tsx";
import type { Counts, Describe, Facts } from "./view.ts";

/** What any writer changed: a diff for each file, with new errors under their lines. */
export const describeChange: Describe<ChangeResult & Partial<AstEditResult>> = (value, t) => {
  const { files, dryRun, notices, rewritten, left, undone, redone } = value;
  const calls = undone ?? redone ?? [];
  return {
    path: files.length > 1 ? "" : files[0]?.path,
    counts: countLines(files),
    facts: [
      calls.length > 1 && t("steps", calls.length),
      files.length === 0 && t("noChange"),
      ...files.length === 1 ? describeFile(files[0], t) : describeBatch(files, t),
      rewritten && t(dryRun ? "toRewrite" : "rewritten", rewritten),
      left && t("left", left),
      files.some(({ realigned }) => realigned) && t("tablesAligned"),
    ],
    states: [
      dryRun && t("dryRun"),
      countProblems(value, t),
      files.some(({ diffTruncated }) => diffTruncated) && t("diffCut"),
    ],
    notices,
    body: files.length > 0 && (() => (
      <>
        <Calls title={t(undone ? "undoneCalls" : "redoneCalls")} calls={calls} />
        <Files files={showChanges(value, t)} />
      </>
    )),
  };
};

function sum(files: ChangedFile[], count: (file: ChangedFile) => number | boolean | undefined) {
  return files.reduce((sum, file) => sum + Number(count(file) ?? 0), 0);
}

/** As git counts: a line with another ending is removed and added. */
function countLines(files: ChangedFile[]): Counts {
  const endings = sum(files, (file) => file.changedEndings);
  return {
    added: sum(files, (file) => file.added) + endings,
    removed: sum(files, (file) => file.removed) + endings,
  };
}

/** What the counts and the diff of a file do not say. */
function describeFile(file: ChangedFile, t: Translate): Facts {
  const { created, deleted, movedFrom, opaque, movedLines, replacements, added, removed } = file;
  const isUnseen =
    !(added || removed || created || deleted || movedFrom || opaque || file.realigned);
  return [
    created && t("created"),
    deleted && t("deleted"),
    movedFrom && t("movedFrom", movedFrom),
    opaque && t("opaque"),
    movedLines && t("movedLines", movedLines),
    replacements && t("replacements", replacements),
    isUnseen && t(file.changedEndings ? "endingsOnly" : "bytesOnly"),
  ];
}

function describeBatch(files: ChangedFile[], t: Translate): Facts {
  const counts = {
    createdCount: sum(files, (file) => file.created),
    deletedCount: sum(files, (file) => file.deleted),
    movedCount: sum(files, (file) => file.movedFrom !== undefined),
    movedLines: sum(files, (file) => file.movedLines),
    replacements: sum(files, (file) => file.replacements),
  };
  const keys = Object.keys(counts) as (keyof typeof counts)[];
  return [
    files.length && t("files", files.length),
    ...keys.map((key) => counts[key] && t(key, counts[key])),
  ];
}

function showChanges({ files, problems, dryRun }: ChangeResult, t: Translate): ShownFile[] {
  const changed = files.map((file): ShownFile => ({
    path: file.path,
    isGone: file.deleted,
    isPartial: file.diffTruncated,
    counts: countLines([file]),
    lines: withProblems(
      diffLines(file.diff),
      problems.filter(({ path }) => path === file.path && !file.deleted).flatMap(({ rows }) =>
        rows
      ),
    ),
    remarks: [
      dryRun && t("dryRun"),
      ...describeFile(file, t),
      file.realigned && t("realigned", file.realigned),
      file.diffTruncated && t("diffCut"),
      file.note,
    ],
  }));
  const elsewhere = problems.filter(({ path }) => !files.some((file) => file.path === path));
  return [...changed, ...showProblems(elsewhere, t)];
}

/** The calls that an undo took back, or made again. */
function Calls({ title, calls }: { title: string; calls: ReversedCall[] }) {
  const { t } = usePage();
  return (
    <List title={title} of={{ items: calls }}>
      {({ call, files, added, removed }) => (
        <>
          <span>{isMessageKey(call) ? t(call) : String(call ?? "")}</span>
          <span className="ht-quiet">{t("files", files)}</span>
          <LineCounts added={added} removed={removed} />
        </>
      )}
    </List>
  );
}

/** How many new errors there are, if any. Data from 0.1.0 counts only their lines. */
export function countProblems(
  { problems, totalProblems }: Pick<ChangeResult, "problems" | "totalProblems">,
  t: Translate,
): string | false {
  if (totalProblems) return t("newErrors", totalProblems);
  const lines = problems.flatMap(({ rows }) => rows).length;
  return lines > 0 && t("linesWithErrors", lines);
}

/** New errors that have no diff to stand in. */
export function showProblems(problems: FileRows[], t: Translate): ShownFile[] {
  return problems.map(({ path, rows }) => ({
    path,
    lines: rows,
    remarks: [t("linesWithErrors", rows.length)],
  }));
}
