/** Turns a server's locations into a page of anchored rows. */
import type { Excerpt } from "../../call.ts";
import { toDisplayPath } from "../../display_path.ts";
import { LIMITS } from "../../limits.ts";
import type { Row } from "../../results.ts";
import type { Document } from "../../text/document.ts";
import type { Workspace } from "../../workspace.ts";
import type { AnswerBody } from "../results.ts";
import { rowFinder, toPath } from "../server/positions.ts";
import type { NotedLocation } from "./navigate.ts";

/** Lines on one page. */
export const PAGE_LINES = 100;
/** The share of a result's size that a page may take: 20,000 bytes by default. */
const PAGE_SHARE = 20_000 / LIMITS.resultBytes;
const NOTES_PER_ROW = 5;

/** The locations on one line of one file. */
export interface LineLocations {
  /** The file's path, or the URI of what is not a file. */
  source: string;
  isFile: boolean;
  locations: NotedLocation[];
  /** What ends a line in those locations. */
  breaks: RegExp;
}

/** Groups locations by line, in order of path and line. */
export function groupByLine(locations: readonly NotedLocation[], breaks: RegExp): LineLocations[] {
  const paths = new Map<string, string | undefined>();
  const lines = new Map<string, LineLocations>();
  for (const location of locations) {
    if (!paths.has(location.uri)) paths.set(location.uri, toPath(location.uri));
    const path = paths.get(location.uri);
    const source = path ?? location.uri;
    const key = `${location.range.start.line} ${source}`;
    if (!lines.has(key)) {
      lines.set(key, { source, isFile: path !== undefined, locations: [], breaks });
    }
    lines.get(key)!.locations.push(location);
  }
  return [...lines.values()].sort((a, b) =>
    a.source === b.source ? lineOf(a) - lineOf(b) : a.source < b.source ? -1 : 1
  );
}

function lineOf({ locations }: LineLocations): number {
  return locations[0]!.range.start.line + 1;
}

/**
 * Shows the lines from `skip` on, as far as a page goes. Those without a row become notices.
 *
 * @param known A file that has just been read.
 */
export async function showPage(
  workspace: Workspace,
  lines: readonly LineLocations[],
  skip = 0,
  known?: Document,
): Promise<AnswerBody> {
  const page = lines.slice(skip, skip + PAGE_LINES);
  const paths = new Set(page.filter(({ isFile }) => isFile).map(({ source }) => source));
  const files = new Map(
    await Promise.all([...paths].map(async (path) => {
      const document = path === known?.path
        ? known
        : await workspace.open(path).catch(() => undefined);
      const { breaks } = page.find(({ source }) => source === path)!;
      const file = document?.lines.count && { document, rowOf: rowFinder(document.text, breaks) };
      return [path, file || undefined] as const;
    })),
  );
  const excerpts = page.map(({ source, locations }) => {
    const file = files.get(source);
    if (!file) return undefined;
    const line = Math.min(file.rowOf(locations[0]!.range.start), file.document.lines.count);
    return { document: file.document, lines: [toWanted(line, locations)] } satisfies Excerpt;
  });
  const wanted = excerpts.filter((excerpt) => excerpt !== undefined);
  const pageBytes = Math.round(workspace.resultBytes * PAGE_SHARE);
  const shown = wanted.length > 0 ? await workspace.show(wanted, pageBytes) : [];

  const rows = new Set(
    shown.flatMap(({ path, rows }) => rows.map(({ line }) => `${line} ${path}`)),
  );
  const cut = excerpts
    .findIndex((it) => it && !rows.has(`${it.lines[0]!.line} ${it.document.displayPath}`));
  const taken = cut < 0 ? page.length : Math.max(cut, 1);
  const notices = page.slice(0, taken).filter((_, index) => !excerpts[index]).map((entry) => {
    const name = entry.isFile ? toDisplayPath(workspace.root, entry.source) : entry.source;
    const note = entry.locations[0]!.note;
    return `Also ${name.slice(0, 200)} line ${lineOf(entry)}, which cannot be shown` +
      (note ? `: ${note.slice(0, 100)}` : ".");
  });
  if (skip > 0 && page.length === 0) notices.push(`skip ${skip} is past the last line.`);
  return {
    files: shown,
    totalLines: lines.length,
    totalFiles: new Set(lines.map(({ source }) => source)).size,
    ...skip > 0 && { skip },
    ...skip + taken < lines.length && { nextSkip: skip + taken },
    notices,
  };
}

function toWanted(
  line: number,
  locations: readonly NotedLocation[],
): Pick<Row, "line" | "marks" | "note"> {
  const marks = locations.map(({ range }) => range)
    .filter(({ start, end }) => start.line === line - 1 && end.line === start.line)
    .map(({ start, end }): [number, number] => [start.character, end.character])
    .sort((a, b) => a[0] - b[0]);
  const notes = [...new Set(locations.flatMap(({ note }) => note ?? []))];
  const more = notes.length > NOTES_PER_ROW ? `; and ${notes.length - NOTES_PER_ROW} more` : "";
  return {
    line,
    marks: marks.length > 0 ? marks : undefined,
    note: notes.slice(0, NOTES_PER_ROW).join("; ") + more || undefined,
  };
}
