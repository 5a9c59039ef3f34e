/**
 * Shows what a read selected, sharing one budget among its files.
 *
 * @module
 */
import { Buffer } from "node:buffer";
import { Budget, lineOf, takeRows, type Wanted } from "../anchors/show.ts";
import { markRead } from "../anchors/view.ts";
import { anchorRows, type Call } from "../call.ts";
import { LIMITS } from "../limits.ts";
import type { ReadResult } from "../results.ts";
import type { Transaction } from "../state/transaction.ts";
import type { ReadOptions } from "./options.ts";
import type { Part } from "./select.ts";

/**
 * Divides bytes among demands. Each gets an equal share, and what one leaves goes to the others:
 * 90 bytes among demands of 10, 100 and 100 are 10, 40 and 40.
 */
export function shareFairly(bytes: number, demands: readonly number[]): number[] {
  const shares = new Array<number>(demands.length);
  const smallestFirst = [...demands.keys()].sort((a, b) => demands[a] - demands[b]);
  for (const [served, index] of smallestFirst.entries()) {
    shares[index] = Math.min(demands[index], Math.floor(bytes / (demands.length - served)));
    bytes -= shares[index];
  }
  return shares;
}

/** The bytes that a part's rows would take, or more than a result holds. */
export function measurePart(call: Call, transaction: Transaction, part: Part): number {
  const budget = new Budget(call.resultBytes, call.settings, transaction.conversation);
  const rows = takeRows(part.document.lines, part.selection.lines, budget);
  // The files before this one may use up the shorter anchors.
  return call.resultBytes - budget.left + 2 * rows.length;
}

/** Turns a part's lines, which ascend, into rows until `bytes` are used up. */
export function showPart(
  call: Call,
  transaction: Transaction,
  { document, selection, foundIn }: Part,
  options: ReadOptions,
  bytes: number,
): ReadResult {
  const { view, notices, maxBytes = Infinity } = selection;
  const { offset = 1 } = options;
  const limit = Math.min(options.limit ?? Infinity, call.pageLines ?? Infinity, LIMITS.pageLines);
  const wanted: Wanted[] = selection.lines.filter((each) => lineOf(each) >= offset);
  const isAlone = limit === 1 && wanted.length > 0;
  const width = isAlone ? widthAlone(call, document.lines.at(lineOf(wanted[0])), bytes) : undefined;
  const budget = new Budget(Math.min(bytes, maxBytes), call.settings, transaction.conversation);
  const plain = takeRows(document.lines, wanted.slice(0, limit), budget, width);
  const rows = anchorRows(call, transaction, document, plain);
  const next = wanted.map(lineOf).find((line) => line > (rows.at(-1)?.line ?? 0)) ??
    selection.nextOffset;

  // An outline or one declaration is no ground for overwriting the file.
  const totalLines = document.lines.count;
  if (view === "page" && (rows.length > 0 || totalLines === 0)) {
    const record = transaction.ledger(document).view(transaction.agent);
    markRead(record, totalLines, [rows[0]?.line ?? 1, rows.at(-1)?.line ?? 0]);
    call.observations?.record(document, document.version);
  }
  return {
    path: document.displayPath,
    ...foundIn && { foundIn },
    view,
    rows,
    totalLines,
    ...next && { nextOffset: next },
    ...next && (budget.spent || options.limit === undefined) && { capped: true },
    notices,
  };
}

/** How much of a line fits a result that holds nothing else. */
function widthAlone({ settings }: Call, text: string, bytes: number): number {
  const room = bytes - 200;
  const printed = settings.outputFormat === "json" ? JSON.stringify(text) : text;
  const fits = text.length <= room && Buffer.byteLength(printed) <= room;
  return fits ? text.length : Math.max(LIMITS.lineCharacters, Math.floor(room / 6));
}
