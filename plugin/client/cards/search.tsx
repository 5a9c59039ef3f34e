import type { AstGrepResult } from "../../../tools/hashline/syntax/values.ts";
import type { FileRows } from "../../../tools/hashline/values.ts";
import { withGaps } from "../code/line.ts";
import { Files, type ShownFile } from "./parts.tsx";
import type { Describe } from "./view.ts";

/** A page of hits, by file. */
export const describeSearch: Describe<AstGrepResult> = (value, t) => {
  const { files, totalHits, totalFiles, notices } = value;
  const found = t("matches", totalHits, t("files", totalFiles));
  return {
    facts: [
      totalHits === 0 ? t("noMatches") : value.atLeast ? t("atLeast", found) : found,
      value.nextSkip !== undefined && t("moreFollow"),
    ],
    notices,
    body: files.length > 0 && (() => <Files files={files.map(showHits)} />),
  };
};

/** A file's hits. Gaps are drawn only where context makes groups of them. */
export function showHits({ path, rows, note }: FileRows): ShownFile {
  const hasContext = rows.some(({ marks }) => marks) && rows.some(({ marks }) => !marks);
  return { path, lines: hasContext ? withGaps(rows) : rows, remarks: [note] };
}
