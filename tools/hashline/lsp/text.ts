/**
 * The text that the model reads, drawn from the `lsp` tool's value.
 *
 * @module
 */
import { formatFiles } from "../../../hashline/anchors/format_rows.ts";
import type { RowSettings } from "../../../hashline/settings.ts";
import { count, joinLines } from "../../text.ts";
import { formatChange } from "../change_text.ts";
import { formatFindings } from "../text.ts";
import type { LspAnswer, LspResult } from "./values.ts";

/** Rows with their count, a hover, a list of actions, or what changed. */
export function formatLsp(value: LspResult, settings: RowSettings): string {
  if (value.kind === "change") return formatChange(value, settings);
  return joinLines(
    formatFiles(value.files, settings),
    summarize(value),
    formatFindings(value, settings),
  );
}

function summarize(answer: LspAnswer): string {
  const { text, actions, checked, totalLines, totalFiles, nextSkip } = answer;
  if (text !== undefined) return text || "The server knows nothing about this name.";
  if (actions?.length === 0) return "No code actions here.";
  if (actions) return `Send one of these as action:\n${actions.join("\n")}`;
  const more = nextSkip === undefined ? "" : `; continue with skip ${nextSkip}`;
  if (checked) {
    if (checked.files === 0) return "";
    const warnings = checked.warnings > 0 ? `, ${count(checked.warnings, "warning")}` : "";
    return `(${count(checked.errors, "error")}${warnings}; ${
      count(checked.files, "file")
    } checked${more})`;
  }
  if (totalLines === 0) return "None found.";
  const isWhole = totalLines === 1 && answer.files.length === 1;
  return isWhole ? "" : `(${count(totalLines, "line")} in ${count(totalFiles, "file")}${more})`;
}
