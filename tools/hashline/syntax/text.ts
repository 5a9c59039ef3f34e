/**
 * The text that the model reads from the structural tools.
 *
 * @module
 */
import { formatFiles } from "../../../hashline/anchors/format_rows.ts";
import type { RowSettings } from "../../../hashline/settings.ts";
import { count, joinLines } from "../../text.ts";
import { formatChange } from "../change_text.ts";
import type { AstEditResult, AstGrepResult } from "./values.ts";

const NO_MATCHES = "No matches outside ignored files.";

/** A page of matches, with their count and how to go on. */
export function formatMatches(page: AstGrepResult, settings: RowSettings): string {
  const { files, totalHits, totalFiles, atLeast, nextSkip, notices } = page;
  const more = nextSkip === undefined ? "" : `; continue with skip ${nextSkip}`;
  if (totalHits === 0) return joinLines(NO_MATCHES, ...notices);
  const footer = `(${atLeast ? "Over " : ""}${describe(totalHits, totalFiles)}${more})`;
  return joinLines(...notices, formatFiles(files, settings), footer);
}

/** How many matches were rewritten, and what that changed where. */
export function formatRewrite(result: AstEditResult, settings: RowSettings): string {
  const { rewritten, left, files, notices, dryRun } = result;
  if (rewritten === 0) return [left ? "Nothing was written." : NO_MATCHES, ...notices].join("\n");
  const change = formatChange(result, settings);
  if (files.length === 0) return change;
  return `${dryRun ? "Would rewrite" : "Rewrote"} ${describe(rewritten, files.length)}.\n${change}`;
}

function describe(matches: number, files: number): string {
  return `${count(matches, "match", "matches")} in ${count(files, "file")}`;
}
