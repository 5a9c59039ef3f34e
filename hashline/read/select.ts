/**
 * Works out which lines of which files a place stands for.
 *
 * @module
 */
import { Buffer } from "node:buffer";
import { lineRange } from "../anchors/show.ts";
import type { Call } from "../call.ts";
import { Refusal } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import type { Declaration } from "../hooks.ts";
import type { Document } from "../text/document.ts";
import { splitSymbols } from "./close_symbols.ts";
import { nameOf, selectCandidates, selectDeclarations } from "./declarations.ts";
import { findDeclaring } from "./find_declaration.ts";
import type { ReadOptions } from "./options.ts";
import { selectFolded } from "./outline.ts";
import type { Place } from "./place.ts";
import type { Selection } from "./selection.ts";
import { findEnclosing, findSurroundings } from "./surroundings.ts";

/** Files whose declarations of one symbol are all shown whole. Of more, each gets one row. */
const MAX_DECLARING = 3;

/** What is wanted of one file. */
export interface Part {
  document: Document;
  selection: Selection;
  /** The folder that was searched for it, if the place named no file. */
  foundIn?: string;
}

/** Chooses the lines of a place in a file. */
export async function selectInFile(
  call: Call,
  document: Document,
  place: Place,
  options: ReadOptions,
): Promise<Selection> {
  const { offset, limit, outline, foldOverBytes = 0 } = options;
  const total = document.lines.count;
  assertOffset(document, place.line ?? place.ranges?.[0][0] ?? offset ?? 1, total);
  if (place.ranges) return selectRanges(place.ranges, total);
  if (place.line !== undefined) {
    const around = selectAround(await outlineIfAny(call, document), place.line, total);
    if (place.isExtracted) around.notices.unshift(`Read as ${document.displayPath}:${place.line}.`);
    return around;
  }
  const symbol = place.symbol || options.symbol;
  if (outline || symbol) return await selectDeclarations(call, document, symbol, outline);

  const mayFold = foldOverBytes > 0 && offset === undefined && limit === undefined;
  if (mayFold && Buffer.byteLength(document.text) > foldOverBytes) {
    const folded = selectFolded(document, await outlineIfAny(call, document));
    if (folded) return folded;
  }
  const first = offset ?? 1;
  const last = Math.min(total, first + Math.min(limit ?? Infinity, LIMITS.pageLines) - 1);
  const nextOffset = last < total ? last + 1 : undefined;
  return { view: "page", lines: lineRange(first, last), notices: [], nextOffset };
}

/** Chooses the lines of the declarations, separated by commas, that a folder's files hold. */
export async function selectInFolder(call: Call, place: Place, symbols: string): Promise<Part[]> {
  const parts: Part[] = [];
  for (const symbol of splitSymbols(symbols)) {
    const { files, notices, name } = await findDeclaring(call, place.file, symbol);
    if (name !== symbol) notices.push(`No symbol ${symbol.slice(0, 100)}, so this is ${name}.`);
    if (files.length > MAX_DECLARING) {
      notices.push(`${files.length} files declare ${name}. Read one as FILE#${name}.`);
    }
    for (const { document, declarations } of files) {
      const selection = files.length > MAX_DECLARING
        ? selectCandidates(declarations)
        : await selectDeclarations(call, document, name);
      selection.notices.push(...notices.splice(0));
      parts.push({ document, selection, foundIn: place.file.displayPath });
    }
  }
  return parts;
}

function selectAround(
  declarations: readonly Declaration[],
  line: number,
  total: number,
): Selection {
  const [first, last] = findSurroundings(declarations, line);
  const outer = findEnclosing(declarations, line);
  const notices = outer && (outer.line < first || last < outer.endLine)
    ? [`A part of ${nameOf(outer)} ${outer.line}-${outer.endLine}.`]
    : [];
  return { ...selectRanges([[first, last]], total), view: "parts", notices };
}

function selectRanges(ranges: NonNullable<Place["ranges"]>, total: number): Selection {
  const backwards = ranges.find(([first, last]) => last < first);
  if (backwards) {
    const message = `The range ${backwards.join("-")} runs backwards. Give the first line first.`;
    throw new Refusal("E_BAD_REQUEST", message);
  }
  // One line more than a page holds lets the result say where to go on.
  const lines = ranges.flatMap(([first, last]) =>
    lineRange(first, Math.min(last, total, first + LIMITS.pageLines))
  );
  return { view: ranges.length === 1 ? "page" : "parts", lines, notices: [] };
}

/** For reads that only gain by an outline: a file that cannot be parsed is still read. */
async function outlineIfAny(call: Call, document: Document): Promise<Declaration[]> {
  return await call.outliner?.(document, call.signal).catch(() => undefined) ?? [];
}

/** Refuses a first line that the file does not have. */
export function assertOffset(file: Place["file"], offset: number, totalLines: number): void {
  if (offset <= Math.max(totalLines, 1)) return;
  const message = `Line ${offset} is past the end of ${file.displayPath}, which has ` +
    `${totalLines} lines. Start before that.`;
  throw new Refusal("E_BAD_REQUEST", message);
}
