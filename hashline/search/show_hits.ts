/**
 * Turns a page of hits into anchored rows.
 *
 * @module
 */
import { Buffer } from "node:buffer";
import { resolve } from "node:path";
import { messageOf } from "../../support/message_of.ts";
import { Budget, lineRange, takeRows, toRow, type Wanted } from "../anchors/show.ts";
import { anchorRows, type Call, openDocument } from "../call.ts";
import { toDisplayPath } from "../display_path.ts";
import { Refusal } from "../errors.ts";
import type { FileRows, GrepResult, Row } from "../results.ts";
import type { Transaction } from "../state/transaction.ts";
import { Document } from "../text/document.ts";
import { toEncoding } from "../text/encoding.ts";
import { type AroundHits, type OutlinedHits, selectAroundHits } from "./around_hits.ts";
import type { Search } from "./grep.ts";
import { OUTLINED_BYTES } from "./hit_outlines.ts";
import type { Hit, HitPage } from "./hits.ts";
import type { GrepOptions } from "./options.ts";

const MAX_CONTEXT = 100;
/** Files read at once, which bounds open descriptors. */
const READ_AHEAD = 16;

/** Shows a page of hits as anchored rows. */
export async function showHits(
  call: Call,
  transaction: Transaction,
  page: Search,
  options: GrepOptions,
): Promise<GrepResult> {
  const budget = new Budget(call.resultBytes, call.settings, transaction.conversation);
  const decoding = options.encoding ? { encoding: toEncoding(options.encoding) } : undefined;
  const open: Open = (path, maxBytes) =>
    openDocument(call, path, maxBytes, decoding).catch((error: unknown) => error);
  const opened = openAhead(open, [...page.hits.keys()]);
  const around = await selectAround(call, page, opened, options);
  const files: FileRows[] = [];
  let nextSkip = options.skip ?? 0;
  for (const [index, [path, hits]] of [...page.hits].entries()) {
    let document = await opened(index);
    if (isTooLarge(document)) document = await open(path);
    const displayPath = toDisplayPath(call.root, resolve(call.root, path));
    if (!budget.takeHeading(displayPath)) break;
    if (document instanceof Document) {
      const further = [...around.lines.get(document) ?? [], ...selectContext(hits, options)];
      const rows = takeHits(document, hits, further, budget, index === 0);
      files.push({ path: displayPath, rows: anchorRows(call, transaction, document, rows) });
    } else {
      const rows = hits.map((hit) => toRow(hit, hit.text)).filter((row) => budget.take(row));
      const note = `no anchors: ${isTooLarge(document) ? "too large" : messageOf(document)}`;
      files.push({ path: displayPath, rows, note });
    }
    nextSkip += budget.spent ? files.at(-1)!.rows.filter((row) => row.marks).length : hits.length;
  }
  const { totalHits, totalFiles, notices } = page;
  return {
    files: files.filter(({ rows }) => rows.length),
    totalHits,
    totalFiles,
    ...options.skip && { skip: options.skip },
    ...nextSkip < totalHits && { nextSkip },
    notices: [...notices, ...around.notices],
  };
}

/** Gives a document, or why there is none. */
type Open = (path: string, maxBytes?: number) => Promise<unknown>;

function isTooLarge(outcome: unknown): boolean {
  return outcome instanceof Refusal && outcome.code === "E_TOO_LARGE";
}

/** Gives the outcome of opening a small file, and begins to open the next ones. */
function openAhead(open: Open, paths: readonly string[]): (index: number) => Promise<unknown> {
  const opening: Promise<unknown>[] = [];
  return (index) => {
    for (const path of paths.slice(opening.length, index + READ_AHEAD)) {
      // A larger file waits for its turn, which bounds memory.
      opening.push(open(path, OUTLINED_BYTES));
    }
    return opening[index];
  };
}

async function selectAround(
  call: Call,
  page: Search,
  opened: (index: number) => Promise<unknown>,
  { expand }: GrepOptions,
): Promise<AroundHits> {
  if (!page.outlines.areWanted(page.totalHits, page.totalFiles)) {
    return { lines: new Map(), notices: [] };
  }
  const outlining: Promise<OutlinedHits>[] = [];
  for (const [index, [path, hits]] of [...page.hits].entries()) {
    const document = await opened(index);
    if (!(document instanceof Document)) continue;
    const parsed = page.outlines.of(path, document);
    outlining.push(parsed.then((declarations) => ({ document, hits, declarations })));
  }
  const of = expand ? "hits" : "definitions";
  return selectAroundHits(await Promise.all(outlining), { of, bytes: call.resultBytes });
}

function selectContext(hits: readonly Hit[], options: GrepOptions): number[] {
  // Models fill unused arguments with 0, which must not cancel the context that they asked for.
  const [before, after] = [options.before, options.after]
    .map((count) => Math.min(count || (options.context ?? 0), MAX_CONTEXT));
  return hits.flatMap(({ line }) => lineRange(line - before, line + after));
}

/** @param isFirst Whether the page would be empty if this file's first hit did not fit. */
function takeHits(
  { lines }: Document,
  found: readonly Hit[],
  further: readonly Wanted[],
  budget: Budget,
  isFirst: boolean,
): Row[] {
  const hits = found.filter(({ line }) => line <= lines.count).map((hit) => {
    if (hit.marks.length) return hit;
    // The match lies past what ripgrep printed of a long line, so only its start is known.
    const start = Buffer.from(lines.at(hit.line)).toString("utf8", 0, hit.column).length;
    return { ...hit, marks: [[start, start + 1]] as Hit["marks"] };
  });
  const rows = takeRows(lines, [...hits, ...further], budget);
  if (rows.some((row) => row.marks)) return rows;
  const [hit] = hits;
  return isFirst && hit ? [toRow(hit, lines.at(hit.line))] : [];
}

/** Shows a page of files with their counts of hits. Nothing is read, so nothing counts as shown. */
export function showCounts(
  call: Call,
  page: HitPage,
  { skip = 0, limit }: GrepOptions,
): GrepResult {
  const { counts, totalHits, totalFiles, notices } = page;
  const budget = new Budget(call.briefBytes, call.settings);
  const files: FileRows[] = [];
  for (const [file, hits] of [...counts].slice(skip, skip + (limit || Infinity))) {
    const path = toDisplayPath(call.root, resolve(call.root, file));
    if (!budget.takeHeading(path)) break;
    files.push({ path, rows: [], hits });
  }
  const nextSkip = skip + files.length;
  return {
    files,
    totalHits,
    totalFiles,
    ...skip && { skip },
    ...nextSkip < totalFiles && { nextSkip },
    notices,
  };
}
