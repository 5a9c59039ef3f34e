/**
 * The text that the model reads from `read`.
 *
 * @module
 */
import { formatRows } from "../../hashline/anchors/format_rows.ts";
import { joinLines } from "../text.ts";
import type { HashlineSettings } from "./settings.ts";
import type { FolderEntry, ReadManyResult, ReadResult } from "./values.ts";

const EMPTY_FILE =
  '(Empty file. Add lines with write, or edit [{"op":"insert_after","lines":"text"}].)';

/** A read of one place, or of several. */
export function formatRead(value: ReadResult | ReadManyResult, settings: HashlineSettings): string {
  if (!("failures" in value)) return joinLines(...value.notices, formatFile(value, settings));
  return joinLines(
    ...value.notices,
    ...value.files.flatMap((file) => [
      file.view !== "folder" && file.path,
      ...file.notices.map((notice) => `(${notice})`),
      formatFile(file, settings, true),
    ]),
    ...value.failures.map(({ place, code, message }) => `${place}: [${code}] ${message}`),
  );
}

/** @param isNamed Whether a heading precedes the rows, as when there may be several files. */
function formatFile(file: ReadResult, settings: HashlineSettings, isNamed = false): string {
  const { rows, view, totalLines, note } = file;
  if (view === "folder") return formatFolder(file.path, file.entries ?? []);
  if (totalLines === 0) return EMPTY_FILE;
  const extent = describeExtent(file, isNamed, settings.ast);
  return joinLines(
    note ? `(${note})` : !isNamed && "ANCHOR:FILELINE",
    formatRows(rows, { ...settings, marksGaps: view === "folded" || view === "parts" }),
    extent && `(${extent})`,
  );
}

/** How much of the file the rows are, and how to get the rest; nothing if they are all of it. */
function describeExtent(file: ReadResult, isNamed: boolean, canOutline: boolean): string {
  const { path, rows, view, totalLines, nextOffset } = file;
  if (view === "folded") {
    const cut = nextOffset === undefined ? "" : ` up to line ${nextOffset}`;
    return `${totalLines} lines, folded to an outline${cut}. Read parts as ${path}#name or ` +
      `${path}:10-40; offset 1 pages it all`;
  }
  const way = isNamed && view === "page" ? `${path}:${nextOffset}-` : `offset ${nextOffset}`;
  const more = nextOffset === undefined ? "" : `; continue with ${way}`;
  const shortcut = file.capped && canOutline ? ", or use outline or symbol" : "";
  if (view === "page" && rows.length === totalLines) return "";
  if ((view === "symbol" || view === "candidates") && !more) return "";
  return view === "page" && rows.length
    ? `Lines ${rows[0].line}-${rows.at(-1)!.line} of ${totalLines}${more}${shortcut}`
    : `${totalLines} lines in all${more}`;
}

/** One line for each folder: `src/: a.ts, util/ (12 files)`. */
function formatFolder(path: string, entries: readonly FolderEntry[]): string {
  if (entries.length === 0) return `${path}/ has no files to list.`;
  const byFolder = new Map<string, string[]>();
  for (const { name, files } of entries) {
    const split = name.lastIndexOf("/") + 1;
    const folder = `${path}/${name.slice(0, split)}`.replace(/^\.\/(?=.)/, "");
    const names = byFolder.get(folder) ?? [];
    names.push(name.slice(split) + (files === undefined ? "" : `/ (${files})`));
    byFolder.set(folder, names);
  }
  return joinLines(...[...byFolder].map(([folder, names]) => `${folder}: ${names.join(", ")}`));
}
