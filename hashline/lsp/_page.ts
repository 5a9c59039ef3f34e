/** Turns a server's locations into a page of anchored rows. */
import type { Excerpt } from "../call.ts";
import { toDisplayPath } from "../display_path.ts";
import type { Row } from "../results.ts";
import type { Document } from "../text/document.ts";
import type { Workspace } from "../workspace.ts";
import type { Place } from "./_navigate.ts";
import { rowFinder, toPath } from "./_positions.ts";
import type { Found } from "./results.ts";

/** Lines on one page. */
export const PAGE_LINES = 100;
const PAGE_BYTES = 20_000;
const NOTES_PER_ROW = 5;

/** The places on one line of one file. */
export interface Hit {
  /** The file's path, or the URI of what is not a file. */
  source: string;
  isFile: boolean;
  places: Place[];
  /** What ends a line in those places. */
  breaks: RegExp;
}

/** Groups places by line, in order of path and line. */
export function toHits(places: readonly Place[], breaks: RegExp): Hit[] {
  const paths = new Map<string, string | undefined>();
  const hits = new Map<string, Hit>();
  for (const place of places) {
    if (!paths.has(place.uri)) paths.set(place.uri, toPath(place.uri));
    const path = paths.get(place.uri);
    const source = path ?? place.uri;
    const key = `${place.range.start.line} ${source}`;
    if (!hits.has(key)) hits.set(key, { source, isFile: path !== undefined, places: [], breaks });
    hits.get(key)!.places.push(place);
  }
  return [...hits.values()].sort((a, b) =>
    a.source === b.source ? lineOf(a) - lineOf(b) : a.source < b.source ? -1 : 1
  );
}

function lineOf({ places }: Hit): number {
  return places[0]!.range.start.line + 1;
}

/**
 * Shows the hits from `skip` on, as far as a page goes. Those without a row become notices.
 *
 * @param known A file that has just been read.
 */
export async function showPage(
  workspace: Workspace,
  hits: readonly Hit[],
  skip = 0,
  known?: Document,
): Promise<Found> {
  const page = hits.slice(skip, skip + PAGE_LINES);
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
  const excerpts = page.map(({ source, places }) => {
    const file = files.get(source);
    if (!file) return undefined;
    const line = Math.min(file.rowOf(places[0]!.range.start), file.document.lines.count);
    return { document: file.document, lines: [toWanted(line, places)] } satisfies Excerpt;
  });
  const wanted = excerpts.filter((excerpt) => excerpt !== undefined);
  const shown = wanted.length > 0 ? await workspace.show(wanted, PAGE_BYTES) : [];

  const rows = new Set(
    shown.flatMap(({ path, rows }) => rows.map(({ line }) => `${line} ${path}`)),
  );
  const cut = excerpts
    .findIndex((it) => it && !rows.has(`${it.lines[0]!.line} ${it.document.displayPath}`));
  const taken = cut < 0 ? page.length : Math.max(cut, 1);
  const notices = page.slice(0, taken).filter((_, index) => !excerpts[index]).map((hit) => {
    const name = hit.isFile ? toDisplayPath(workspace.root, hit.source) : hit.source;
    const note = hit.places[0]!.note;
    return `Also ${name.slice(0, 200)} line ${lineOf(hit)}, which cannot be shown` +
      (note ? `: ${note.slice(0, 100)}` : ".");
  });
  return {
    files: shown,
    totalLines: hits.length,
    totalFiles: new Set(hits.map(({ source }) => source)).size,
    ...skip + taken < hits.length && { nextSkip: skip + taken },
    notices,
  };
}

function toWanted(line: number, places: readonly Place[]): Pick<Row, "line" | "marks" | "note"> {
  const marks = places.map(({ range }) => range)
    .filter(({ start, end }) => start.line === line - 1 && end.line === start.line)
    .map(({ start, end }): [number, number] => [start.character, end.character])
    .sort((a, b) => a[0] - b[0]);
  const notes = [...new Set(places.flatMap(({ note }) => note ?? []))];
  const more = notes.length > NOTES_PER_ROW ? `; and ${notes.length - NOTES_PER_ROW} more` : "";
  return {
    line,
    marks: marks.length > 0 ? marks : undefined,
    note: notes.slice(0, NOTES_PER_ROW).join("; ") + more || undefined,
  };
}
