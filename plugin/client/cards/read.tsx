import type { ReadManyResult, ReadResult, Row } from "../../../tools/hashline/values.ts";
import { withGaps, withPlaces } from "../code/line.ts";
import type { Translate } from "../messages.ts";
import { usePage } from "../page.ts";
import { FileLink, Files, joinFacts, List, Section } from "./parts.tsx";
import { countNotices, type Describe, type Facts } from "./view.ts";

/** Ranges that are named. More are counted. */
const MAX_RANGES = 3;

/** Pages of files, declarations, outlines and folders, and the places that could not be read. */
export const describeRead: Describe<ReadResult | ReadManyResult> = (value, t) => {
  const { files, failures, notices: shared } = "failures" in value
    ? value
    : { files: [value], failures: [], notices: [] };
  const only = files.length === 1 ? files[0] : undefined;
  const folders = files.filter(({ view }) => view === "folder").length;
  const notices = shared.concat(
    files.flatMap(({ path, note, notices }) =>
      (note ? [note, ...notices] : notices).map((text) => joinFacts([!only && path, text], ": "))
    ),
  );
  return {
    path: only?.path ?? "",
    facts: [
      only && describeExtent(only, t),
      !only && files.length - folders && t("files", files.length - folders),
      !only && folders && t("folders", folders),
      countNotices(notices, t),
    ],
    states: [
      ...new Set(files.flatMap((file) => describeOmissions(file, t))),
      failures.length && t("unreadCount", failures.length),
    ],
    excerpt: only ? undefined : joinFacts(files.map(({ path }) => path), ", "),
    notices,
    body: () => (
      <>
        <List title={t("unread")} of={{ items: failures }}>
          {({ place, message }) => (
            <>
              <code>{place}</code>
              <span className="ht-below" data-tone="bad">{message}</span>
            </>
          )}
        </List>
        <Files
          files={files.filter(({ view }) => view !== "folder").map((file) => ({
            path: file.path,
            lines: withPlaces(
              /outline|candidates/.test(file.view) ? file.rows : withGaps(file.rows),
            ),
            remarks: [describeExtent(file, t), ...describeOmissions(file, t)],
          }))}
        />
        {files.map((file, index) => file.view === "folder" && <Folder key={index} {...file} />)}
      </>
    ),
  };
};

function describeExtent({ view, rows, entries, totalLines }: ReadResult, t: Translate): string {
  if (view === "folder") return t("entries", entries!.length);
  if (view === "outline" || view === "candidates") return t(view, rows.length);
  if (view === "folded" || rows.length === totalLines) return t("lines", totalLines);
  const ranges = listRanges(rows);
  return ranges.length > MAX_RANGES || ranges.length === 0
    ? t("someLines", rows.length, totalLines)
    : t("range", ranges.join(", "), totalLines);
}

/** What the tool left out, as opposed to what was not asked for. */
function describeOmissions({ view, capped, nextOffset }: ReadResult, t: Translate): Facts {
  const isCut = capped || view !== "page" && nextOffset !== undefined;
  return [view === "folded" && t("folded"), isCut && t("moreFollow")];
}

/** Each run of consecutive rows, as in `50–53`. */
function listRanges(rows: Row[]): string[] {
  const runs: [first: number, last: number][] = [];
  for (const { line } of rows) {
    if (!Number.isInteger(line)) throw new TypeError("Malformed card data");
    const run = runs.at(-1);
    if (run && run[1] + 1 === line) run[1] = line;
    else runs.push([line, line]);
  }
  return runs.map(([first, last]) => first === last ? `${first}` : `${first}–${last}`);
}

function Folder({ path, entries }: ReadResult) {
  const { t } = usePage();
  return (
    <Section
      title={
        <>
          <FileLink path={path} />
          <span className="ht-quiet">{t("entries", entries!.length)}</span>
        </>
      }
    >
      <ul className="ht-list">
        {entries!.map(({ name, files }, index) => (
          <li key={index}>
            <FileLink
              path={joinFacts([path !== "." && path, name], "/")}
              label={joinFacts([name, files !== undefined && "/"], "")}
            />
            {files !== undefined && <span className="ht-quiet">{t("files", files)}</span>}
          </li>
        ))}
      </ul>
    </Section>
  );
}
