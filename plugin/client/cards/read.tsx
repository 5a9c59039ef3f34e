import type { ReadResult } from "../../../tools/hashline/values.ts";
import { withGaps } from "../code/line.ts";
import { Files } from "./parts.tsx";
import type { Describe } from "./view.ts";

/** A page of a file, a declaration or an outline. */
export const describeRead: Describe<ReadResult> = (value, t) => {
  const { path, rows, view, totalLines, note, notices } = value;
  const isList = view === "outline" || view === "candidates";
  const extent = isList
    ? t(view, rows.length)
    : rows.length === totalLines || rows.length === 0
    ? t("lines", totalLines)
    : t("range", rows[0].line, rows.at(-1)!.line, totalLines);
  return {
    path,
    facts: [extent],
    notices: note ? [note, ...notices] : notices,
    body: () => (
      <Files files={[{ path, lines: isList ? rows : withGaps(rows), remarks: [extent] }]} />
    ),
  };
};
