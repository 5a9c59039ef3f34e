/**
 * Turns lines into rows and records them as shown. Every row that leaves the library passes here.
 *
 * @module
 */

import { Buffer } from "node:buffer";
import { LIMITS } from "../limits.ts";
import type { Row } from "../results.ts";
import type { RowSettings } from "../settings.ts";
import type { Lines } from "../text/lines.ts";
import { type AnchorSource, schemeOf } from "./anchor_source.ts";
import type { Ledger } from "./ledger.ts";
import { addRange, includes, removeRange } from "./ranges.ts";

/** A line to show, as a number or with what its row should carry. */
export type Wanted = number | Pick<Row, "line" | "marks" | "through" | "note">;

/** The number of a line to show. */
export function lineOf(wanted: Wanted): number {
  return typeof wanted === "number" ? wanted : wanted.line;
}

/** Marks kept on one row. */
const MAX_MARKS = 20;
/** What printing adds, at most, to a file's path, to a clipped row, and to one that opens a fold. */
const HEADING_BYTES = 24;
const CLIPPED_NOTE_BYTES = 45;
const FOLD_NOTE_BYTES = 12;

/** The room that is left in a result. */
export class Budget {
  #left: number;
  readonly #settings: RowSettings;
  /** The anchors as they will stand if every row so far gets a new one. */
  readonly #source: AnchorSource;

  /** @param source Where the rows' anchors will come from, if they get any. */
  constructor(bytes: number, settings: RowSettings, source?: AnchorSource) {
    this.#source = { prefix: "", cursor: 0, ...source };
    this.#left = bytes;
    this.#settings = settings;
  }

  /** The bytes that are left; negative once something has been turned away. */
  get left(): number {
    return this.#left;
  }

  /** Whether something has been turned away. */
  get spent(): boolean {
    return this.#left < 0;
  }

  /** Takes room for a file's heading. */
  takeHeading(path: string): boolean {
    this.#left -= Buffer.byteLength(path) + HEADING_BYTES;
    return this.#left >= 0;
  }

  /** Takes room for a row, with the longest anchor that it may get. */
  take(row: Row): boolean {
    const { outputFormat, separator } = this.#settings;
    const source = this.#source;
    source.cursor++;
    this.#left -= source.prefix.length + schemeOf(source).width(source.cursor);
    if (outputFormat === "json") {
      this.#left -= Buffer.byteLength(`${JSON.stringify(row)},"anchor":"",`);
    } else {
      this.#left -= Buffer.byteLength(row.text) + Buffer.byteLength(`:${row.line}${separator}\n`);
      if (row.note) this.#left -= Buffer.byteLength(` ^ ${row.note}\n`);
      if (row.clipped) this.#left -= CLIPPED_NOTE_BYTES;
      if (row.through) this.#left -= FOLD_NOTE_BYTES;
    }
    return this.#left >= 0;
  }
}

/** Makes a row without an anchor. A long line is clipped, around its first mark if it has one. */
export function toRow(wanted: Wanted, text: string, width: number = LIMITS.lineCharacters): Row {
  const { line, marks, through, note } = typeof wanted === "number" ? { line: wanted } : wanted;
  const row: Row = { line, text };
  let start = 0;
  if (text.length > width) {
    if (marks?.length && marks[0][1] > width) start = Math.max(0, marks[0][0] - width / 4);
    // Either cut may fall inside a surrogate pair.
    if (/^[\uDC00-\uDFFF]/.test(text[start])) start++;
    row.text = text.slice(start, start + width).replace(/[\uD800-\uDBFF]$/, "");
    row.clipped = text.length;
  }
  if (marks) {
    const inRow = (offset: number) => Math.max(0, Math.min(offset - start, row.text.length));
    row.marks = marks.slice(0, MAX_MARKS).map(([from, to]) => [inRow(from), inRow(to)]);
  }
  if (through && through > line) row.through = through;
  if (note) row.note = note;
  return row;
}

/** Makes rows, in ascending order and one for each line, until the budget is spent. */
export function takeRows(
  lines: Lines,
  wanted: Iterable<Wanted>,
  budget: Budget,
  width?: number,
): Row[] {
  const rows: Row[] = [];
  for (const item of mergeWanted(wanted)) {
    if (item.line < 1 || item.line > lines.count) continue;
    const row = toRow(item, lines.at(item.line), width);
    if (!budget.take(row)) break;
    rows.push(row);
  }
  return rows;
}

function mergeWanted(wanted: Iterable<Wanted>): Exclude<Wanted, number>[] {
  const byLine = new Map<number, Exclude<Wanted, number>>();
  for (const each of wanted) {
    const item = typeof each === "number" ? { line: each } : each;
    const twin = byLine.get(item.line);
    if (!twin) byLine.set(item.line, { ...item });
    else {
      if (item.marks) twin.marks = [...twin.marks ?? [], ...item.marks];
      twin.through ??= item.through;
      if (item.note) twin.note = twin.note ? `${twin.note}; ${item.note}` : item.note;
    }
  }
  return [...byLine.values()].sort((a, b) => a.line - b.line);
}

/**
 * Anchors ascending rows and records that an agent is shown them.
 *
 * @returns The rows, and those of them that are news to the agent.
 */
export function recordRows(
  ledger: Ledger,
  agent: string,
  plain: readonly Row[],
): { rows: Row[]; news: Row[] } {
  const view = ledger.view(agent);
  const anchors = ledger.showAnchors(plain.map((row) => row.line));
  const rows = plain.map((row, index) => ({ anchor: anchors[index], ...row }));
  const news = rows.filter(({ line }) =>
    !includes(view.anchored, line) || !includes(view.known, line) || includes(view.broken, line)
  );
  for (let first = 0, end = 1; first < rows.length; first = end++) {
    while (rows[end]?.line === rows[end - 1].line + 1) end++;
    const [start, last] = [rows[first].line, rows[end - 1].line];
    addRange(view.anchored, start, last + 1);
    // These rows show what follows each of them but the last. If they go on where the rows before
    // stopped, they also show what follows that line.
    const continuesPage = view.edge === start - 1;
    removeRange(view.broken, continuesPage ? start - 1 : start, last);
    view.edge = last;
  }
  for (const { line, clipped } of news) if (!clipped) addRange(view.known, line);
  return { rows, news };
}

/** The lines from `first` to `last`. */
export function lineRange(first: number, last: number): number[] {
  return Array.from({ length: Math.max(0, last - first + 1) }, (_, index) => first + index);
}
