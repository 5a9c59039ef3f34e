import type { AstGrepResult } from "../../../tools/hashline/syntax/values.ts";
import type { FileRows } from "../../../tools/hashline/values.ts";
import { withGaps, withPlaces } from "../code/line.ts";
import type { Translate } from "../messages.ts";
import type { Arguments } from "./arguments.ts";
import { FileLink, Files, List, type ShownFile } from "./parts.tsx";
import { countNotices, type Describe } from "./view.ts";

/** A page of hits by file, or of files with their counts. */
function describeSearch(unit: "matchingLines" | "matches"): Describe<AstGrepResult> {
  return (value, t, args) => {
    const { files, totalHits, totalFiles, notices } = value;
    const isCounted = files.some(({ hits }) => hits !== undefined) || args.flag("files_only");
    const found = t(unit, totalHits, t("files", totalFiles));
    return {
      facts: [
        totalHits === 0 ? t("noMatches") : value.atLeast ? t("atLeast", found) : found,
        describePage(value, isCounted ? totalFiles : totalHits, t, args),
        countNotices(notices, t),
      ],
      states: [value.nextSkip !== undefined && t("moreFollow")],
      notices,
      body: files.length > 0 &&
        (() =>
          isCounted
            ? (
              <List title={t("matchingFiles")} of={{ items: files }}>
                {({ path, hits }) => (
                  <>
                    <FileLink path={path} />
                    <span className="ht-quiet">{t("lines", hits!)}</span>
                  </>
                )}
              </List>
            )
            : <Files files={files.map((file) => showHits(file, "places"))} />),
    };
  };
}

/** `grep` counts lines, each of which may hold several matches. */
export const describeGrep: Describe<AstGrepResult> = describeSearch("matchingLines");

/** `ast_grep` counts matches. */
export const describeStructuralSearch: Describe<AstGrepResult> = describeSearch("matches");

/** Which of `total` things a page holds, unless it holds all. Data from 0.1.0 has no `skip`. */
export function describePage(
  page: { skip?: number; nextSkip?: number },
  total: number,
  t: Translate,
  args: Arguments,
): string | false {
  const { skip = args.integer("skip"), nextSkip: end = total } = page;
  if (total === 0 || skip === 0 && end === total) return false;
  return skip < end ? t("showing", skip + 1, end) : t("pastTheEnd");
}

/**
 * A file's hits. Gaps are drawn only where context makes groups of them.
 *
 * @param notes What the rows' notes are.
 */
export function showHits({ path, rows, note }: FileRows, notes: "places" | "problems"): ShownFile {
  const hasContext = rows.some(({ marks }) => marks) && rows.some(({ marks }) => !marks);
  const lines = hasContext ? withGaps(rows) : rows;
  return { path, lines: notes === "places" ? withPlaces(lines) : lines, remarks: [note] };
}
