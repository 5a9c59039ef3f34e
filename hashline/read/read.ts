import { Budget, lineOf, lineRange, takeRows } from "../anchors/show.ts";
import { markRead } from "../anchors/view.ts";
import { anchorRows, type Call, openDocument } from "../call.ts";
import { Refusal } from "../errors.ts";
import type { FileTarget } from "../files.ts";
import { LIMITS } from "../limits.ts";
import type { ReadResult } from "../results.ts";
import type { Transaction } from "../state/transaction.ts";
import type { Document } from "../text/document.ts";
import { selectDeclarations, type Selection } from "./declarations.ts";
import { streamPage } from "./stream_page.ts";

/** What to read of a file. By default, its first page. */
export interface ReadOptions {
  /** The first line; 1 by default. */
  offset?: number;
  /** The most rows to return; at most 2,000. With 1, a long line is shown up to the size limit. */
  limit?: number;
  /** Whether to list the file's declarations instead. */
  outline?: boolean;
  /** Declarations to read alone, such as `parse` or `Parser.parse, Token`. */
  symbol?: string;
}

/** Reads a page, a declaration or the outline of a file. */
export async function readFile(
  call: Call,
  transaction: Transaction,
  path: string,
  options: ReadOptions,
): Promise<ReadResult> {
  const offset = toPositive(options.offset, "offset") ?? 1;
  const limit = Math.min(toPositive(options.limit, "limit") ?? Infinity, LIMITS.pageLines);
  const file = await call.files.resolve(path);
  const budget = new Budget(call.resultBytes, call.settings, transaction.conversation);
  let document: Document;
  try {
    document = await openDocument(call, file);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (error.code === "E_NOT_FOUND") call.observations?.record(file, undefined);
    if (error.code !== "E_TOO_LARGE") throw error;
    const page = await streamPage(call, file, offset, limit, budget);
    assertOffset(file, offset, page.totalLines);
    return page;
  }

  const totalLines = document.lines.count;
  assertOffset(file, offset, totalLines);
  const { view, lines, notices }: Selection = options.outline || options.symbol
    ? await selectDeclarations(call, document, options.symbol)
    : { view: "page", lines: lineRange(offset, Math.min(totalLines, offset + limit)), notices: [] };
  const wanted = lines.filter((each) => lineOf(each) >= offset);
  const isAlone = limit === 1 && wanted.length > 0;
  const width = isAlone ? widthAlone(document.lines.at(lineOf(wanted[0])), call) : undefined;
  const plain = takeRows(document.lines, wanted.slice(0, limit), budget, width);
  const rows = anchorRows(call, transaction, document, plain);
  const next = wanted.map(lineOf).find((line) => line > (rows.at(-1)?.line ?? 0));

  // An outline or one declaration is no ground for overwriting the file.
  if (view === "page") {
    markRead(transaction.ledger(document).view(transaction.agent), totalLines);
    call.observations?.record(document, document.version);
  }
  return {
    path: document.displayPath,
    view,
    rows,
    totalLines,
    ...next && { nextOffset: next },
    ...next && (budget.spent || options.limit === undefined) && { capped: true },
    notices,
  };
}

/** How much of a line fits a result that holds nothing else. */
function widthAlone(text: string, { settings, resultBytes }: Call): number {
  const room = resultBytes - 200;
  const printed = settings.outputFormat === "json" ? JSON.stringify(text) : text;
  const fits = text.length <= room && new TextEncoder().encode(printed).length <= room;
  return fits ? text.length : Math.floor(room / 6);
}

function toPositive(value: number | undefined, name: string): number | undefined {
  if (value === undefined || (Number.isInteger(value) && value >= 1)) return value;
  const message = `${name} is ${JSON.stringify(value)}. Send a whole number from 1 up.`;
  throw new Refusal("E_BAD_REQUEST", message);
}

function assertOffset(file: FileTarget, offset: number, totalLines: number): void {
  if (offset <= Math.max(totalLines, 1)) return;
  const message = `offset ${offset} is past the end of ${file.displayPath}, which has ` +
    `${totalLines} lines. Use a smaller one.`;
  throw new Refusal("E_BAD_REQUEST", message);
}
