/**
 * The text that the model reads, drawn from the tools' values.
 *
 * @module
 */
import { formatFiles, formatRows } from "../../hashline/anchors/format_rows.ts";
import { LIMITS } from "../../hashline/limits.ts";
import type { RowSettings } from "../../hashline/settings.ts";
import { count, joinLines } from "../text.ts";
import type { ChangedFile, ChangeResult, GrepResult, Hunk, Row } from "./values.ts";

/** Fields that only the card needs. */
const CARD_ONLY = ["diff", "diffTruncated"];

/** A page of hits, with the count and how to go on if there is more. */
export function formatGrep(page: GrepResult, settings: RowSettings): string {
  const { files, totalHits, totalFiles, nextSkip } = page;
  const total = `${count(totalHits, "match", "matches")} in ${count(totalFiles, "file")}`;
  const shown = files.reduce(
    (sum, { hits, rows }) => sum + (hits ?? rows.filter((row) => row.marks).length),
    0,
  );
  const footer = totalHits === 0
    ? "No matches outside ignored files."
    : nextSkip !== undefined
    ? `(${total}; continue with skip ${nextSkip})`
    : shown < totalHits
    ? `(${total}; no more follow)`
    : "";
  return joinLines(...page.notices, formatFiles(files, settings), footer);
}

/** What changed where, the new rows, and what the checks found. */
export function formatChange(result: ChangeResult, settings: RowSettings): string {
  return formatChangedFiles(
    result,
    settings,
    (file) => (result.dryRun ? "would be " : "") + describeChange(file),
  );
}

/** A file that was written whole, with some of its rows. */
export function formatWrite(result: ChangeResult, settings: RowSettings): string {
  return formatChangedFiles(
    result,
    settings,
    (file) => `${file.created ? "created" : "overwritten"}, ${count(file.totalLines, "line")}`,
  );
}

function formatChangedFiles(
  result: ChangeResult,
  settings: RowSettings,
  describe: (file: ChangedFile) => string,
): string {
  const { files, dryRun } = result;
  return joinLines(
    files.length === 0 ? "No change: the text is already so." : "",
    dryRun ? "Dry run: nothing was written." : "",
    ...files.slice(0, LIMITS.reportedFiles)
      .flatMap((file) => [`${file.path}: ${describe(file)}`, formatRows(file.rows, settings)]),
    files.length > LIMITS.reportedFiles
      ? `(and ${count(files.length - LIMITS.reportedFiles, "more file")})`
      : "",
    formatFindings(result, settings),
  );
}

/** What became of a file. A deleted, moved or restored one shows no rows. */
function describeChange(file: ChangedFile): string {
  const size = file.opaque ? "" : `, ${count(file.created ? file.added : file.removed, "line")}`;
  if (file.created) return `created${size}`;
  if (file.deleted) return `deleted${size}`;
  if (file.movedFrom === undefined) return describeHunks(file);
  return `moved from ${file.movedFrom}${file.totalHunks ? `; ${describeHunks(file)}` : ""}`;
}

/** Names the earlier lines that were replaced; the rows say where the new ones are. */
function describeHunks({ hunks, totalHunks, added, removed, replacements }: ChangedFile): string {
  if (replacements) return count(replacements, "replacement");
  if (hunks.length === 0 && totalHunks > 0) return `+${added} -${removed} lines`;
  const lines = ({ oldLine, oldCount }: Hunk) =>
    oldCount > 1 ? `${oldLine}-${oldLine + oldCount - 1}` : `${oldLine}`;
  const list = (verb: string, places: string[]) =>
    places.length ? `${verb} ${places.join(",")}` : "";
  return [
    list("replaced", hunks.filter((hunk) => hunk.oldCount && hunk.newCount).map(lines)),
    list("deleted", hunks.filter((hunk) => !hunk.newCount).map(lines)),
    list("inserted before", hunks.filter((hunk) => !hunk.oldCount).map(lines)),
    totalHunks > hunks.length ? `${totalHunks - hunks.length} more` : "",
  ].filter(Boolean).join("; ") || "restyled";
}

/** The notices and new errors in any value, which a program in code mode might not print. */
export function formatFindings(
  { problems = [], notices = [] }: Partial<Pick<ChangeResult, "problems" | "notices">>,
  settings: RowSettings,
): string {
  return joinLines(
    ...notices,
    problems.length ? `New errors (the change stands):\n${formatFiles(problems, settings)}` : "",
  );
}

/** A value as JSON, without what only the card needs. */
export function formatJson(value: object): string {
  const { files = [] } = value as { files?: object[] };
  const more = files.length - LIMITS.reportedFiles;
  const isBatch = more > 0 && "hunks" in files[0];
  const shown = isBatch ? { ...value, files: files.slice(0, -more), moreFiles: more } : value;
  return JSON.stringify(shown, (key, field) => CARD_ONLY.includes(key) ? undefined : field);
}

/** Whether a row stands whole in a result's text, with or without its number. */
export function isPrinted(row: Row, text: string, settings: RowSettings): boolean {
  if (settings.outputFormat === "json") return text.includes(JSON.stringify(row));
  return (["all", "none"] as const).some((lineNumbers) => {
    const [line] = formatRows([row], { ...settings, lineNumbers }).split("\n");
    return text.includes(`\n${line}\n`);
  });
}
