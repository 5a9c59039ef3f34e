/**
 * The text that the model reads, drawn from the tools' values.
 *
 * @module
 */
import { formatFiles, formatRows } from "../../hashline/anchors/format_rows.ts";
import { LIMITS } from "../../hashline/limits.ts";
import type { RowSettings } from "../../hashline/settings.ts";
import { count, joinLines } from "../text.ts";
import type { ChangeResult, GrepResult, Row } from "./values.ts";

/** Fields that only the card or the plain text needs. */
const CARD_ONLY = ["diff", "diffTruncated", "unseenLines"];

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
