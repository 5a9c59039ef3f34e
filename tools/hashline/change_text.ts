/**
 * The text that the model reads of a change.
 *
 * @module
 */
import { formatRows } from "../../hashline/anchors/format_rows.ts";
import { LIMITS } from "../../hashline/limits.ts";
import type { RowSettings } from "../../hashline/settings.ts";
import { count, joinLines } from "../text.ts";
import { formatFindings } from "./text.ts";
import type { ChangedFile, ChangeResult, Hunk } from "./values.ts";

/** For text that the model did not write: what changed where, and the new rows. */
export function formatChange(result: ChangeResult, settings: RowSettings): string {
  return formatChangedFiles(result, settings, (file) =>
    joinLines(
      (result.dryRun ? "would be " : "") + describeChange(file, listOldLines),
      formatRows(file.rows, settings),
    ));
}

/** Each file's path with what `describe` says of it, and then what the checks found. */
export function formatChangedFiles(
  result: ChangeResult,
  settings: RowSettings,
  describe: (file: ChangedFile) => string,
): string {
  const { files, dryRun } = result;
  const unreported = files.length - LIMITS.reportedFiles;
  return joinLines(
    files.length === 0 && "No change: the text is already so.",
    dryRun && "Dry run: nothing was written.",
    ...files.slice(0, LIMITS.reportedFiles).map((file) => `${file.path}: ${describe(file)}`),
    unreported > 0 && `(and ${count(unreported, "more file")})`,
    formatFindings(result, settings),
  );
}

/** What became of a file, with its listed stretches as `describeStretches` puts them. */
export function describeChange(
  file: ChangedFile,
  describeStretches: (file: ChangedFile) => string[],
): string {
  const { hunks, totalHunks, added, removed, replacements, movedFrom } = file;
  const size = file.opaque ? "" : `, ${count(file.created ? added : removed, "line")}`;
  if (file.created) {
    return `created${size}${file.movedLines ? `, ${file.movedLines} moved here` : ""}`;
  }
  if (file.deleted) return `deleted${size}`;
  const parts = movedFrom === undefined ? [] : [`moved from ${movedFrom}`];
  if (replacements) parts.push(count(replacements, "replacement"));
  else if (hunks.length === 0 && totalHunks > 0) parts.push(`+${added} -${removed} lines`);
  else {
    parts.push(...describeStretches(file));
    if (totalHunks > hunks.length) parts.push(`${totalHunks - hunks.length} more`);
  }
  return parts.join("; ") || "restyled";
}

/** The numbers that a stretch's lines had, such as `14-15`. */
export function describeOldLines({ oldLine, oldCount }: Hunk): string {
  return oldCount > 1 ? `${oldLine}-${oldLine + oldCount - 1}` : `${oldLine}`;
}

/** Names the earlier lines that were replaced; the rows say where the new ones are. */
function listOldLines({ hunks }: ChangedFile): string[] {
  const list = (verb: string, some: Hunk[]) =>
    some.length ? [`${verb} ${some.map(describeOldLines).join(",")}`] : [];
  return [
    ...list("replaced", hunks.filter((hunk) => hunk.oldCount && hunk.newCount)),
    ...list("deleted", hunks.filter((hunk) => !hunk.newCount)),
    ...list("inserted before", hunks.filter((hunk) => !hunk.oldCount)),
  ];
}
