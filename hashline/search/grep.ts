import { Buffer } from "node:buffer";
import { resolve } from "node:path";
import { messageOf } from "../../support/message_of.ts";
import { Budget, lineRange, takeRows, toRow } from "../anchors/show.ts";
import { anchorRows, type Call, openDocument } from "../call.ts";
import { toDisplayPath } from "../display_path.ts";
import { Refusal } from "../errors.ts";
import type { FileRows, GrepResult, Row } from "../results.ts";
import type { Transaction } from "../state/transaction.ts";
import { Document } from "../text/document.ts";
import { findHits, type Hit, type HitPage } from "./hits.ts";
import { describeOtherEncodings } from "./passed_over.ts";
import { Scope } from "./scope.ts";

const MAX_CONTEXT = 100;
/** Files read at once, which bounds open descriptors. */
const READ_AHEAD = 16;
/** A larger file waits for its turn, which bounds memory. */
const READ_AHEAD_BYTES = 2 ** 20;

/** Where and how to search. */
export interface GrepOptions {
  /** A file or folder; by default the workspace. */
  path?: string;
  /** A glob that file names must match, such as `*.{ts,tsx}`. */
  include?: string;
  /** Whether the pattern is plain text. */
  literal?: boolean;
  /** Whether case is ignored. */
  ignoreCase?: boolean;
  /** Lines to show on each side of a hit; at most 100. */
  context?: number;
  /** Hits to pass over. */
  skip?: number;
}

/** Runs the search, which needs no turn at the store. */
export async function searchFiles(
  call: Call,
  pattern: string,
  options: GrepOptions,
): Promise<HitPage> {
  const { path = ".", include, literal, ignoreCase, context = 0, skip = 0 } = options;
  if (!pattern || pattern.includes("\0")) {
    throw new Refusal(
      "E_BAD_PATTERN",
      "pattern is empty or holds a NUL. Send a regular expression.",
    );
  }
  if (![context, skip].every((count) => Number.isInteger(count) && count >= 0)) {
    throw new Refusal(
      "E_BAD_REQUEST",
      "context and skip count lines. Send whole numbers from 0 up.",
    );
  }
  const target = await call.files.resolve(path);
  if (!await call.files.stat(target)) {
    throw new Refusal("E_NOT_FOUND", `${target.displayPath} does not exist. Check the path.`);
  }
  const query = [
    `--regexp=${pattern}`,
    "--crlf",
    ...literal ? ["--fixed-strings"] : [],
    ...ignoreCase ? ["--ignore-case"] : [],
  ];
  const where = { path: target.displayPath, include };
  const scope = new Scope(call, where);
  const [page, encodings] = await Promise.all([
    findHits(call, scope, query, skip),
    describeOtherEncodings(call, where, pattern),
  ]);
  page.notices.push(...scope.notices, ...encodings);
  if (include && page.totalHits === 0 && (await scope.list(["--files"])).length === 0) {
    page.notices.push(`No file fits include "${include}", apart from ignored ones.`);
  }
  return page;
}

/** Shows a page of hits as anchored rows. */
export async function showHits(
  call: Call,
  transaction: Transaction,
  page: HitPage,
  { context = 0, skip = 0 }: GrepOptions,
): Promise<GrepResult> {
  const budget = new Budget(call.resultBytes, call.settings, transaction.conversation);
  const paths = [...page.hits.keys()];
  const open = (path: string, maxBytes?: number) =>
    openDocument(call, path, maxBytes).catch((error: unknown) => error);
  const openSmall = (path: string) => open(path, READ_AHEAD_BYTES);
  const isTooLarge = (outcome: unknown) =>
    outcome instanceof Refusal && outcome.code === "E_TOO_LARGE";
  const opening = paths.slice(0, READ_AHEAD).map(openSmall);
  const files: FileRows[] = [];
  let nextSkip = skip;
  for (const [index, path] of paths.entries()) {
    if (index + READ_AHEAD < paths.length) opening.push(openSmall(paths[index + READ_AHEAD]));
    let document = await opening.shift();
    if (isTooLarge(document)) document = await open(path);
    const displayPath = toDisplayPath(call.root, resolve(call.root, path));
    if (!budget.takeHeading(displayPath)) break;
    const hits = page.hits.get(path)!;
    if (document instanceof Document) {
      const rows = withContext(document, hits, Math.min(context, MAX_CONTEXT), budget, !index);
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
    ...nextSkip < totalHits && { nextSkip },
    notices,
  };
}

/** @param isFirst Whether the page would be empty if this file's first hit did not fit. */
function withContext(
  { lines }: Document,
  found: readonly Hit[],
  context: number,
  budget: Budget,
  isFirst: boolean,
): Row[] {
  const hits = found.filter(({ line }) => line <= lines.count).map((hit) => {
    if (hit.marks.length) return hit;
    // The match lies past what ripgrep printed of a long line, so only its start is known.
    const start = Buffer.from(lines.at(hit.line)).toString("utf8", 0, hit.column).length;
    return { ...hit, marks: [[start, start + 1]] as Hit["marks"] };
  });
  const near = hits.flatMap(({ line }) => lineRange(line - context, line + context));
  const rows = takeRows(lines, [...hits, ...near], budget);
  if (rows.some((row) => row.marks)) return rows;
  const [hit] = hits;
  return isFirst && hit ? [toRow(hit, lines.at(hit.line))] : [];
}
