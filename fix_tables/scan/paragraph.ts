import { Cells } from "../cells.ts";
import { PIPE, skipPadding } from "../characters.ts";
import { CODE_INDENT } from "./containers.ts";
import type { Cursor } from "./cursor.ts";
import type { Table } from "./table.ts";
import { isOnlyLinkDefinitions } from "./link_definitions.ts";

const CHECKBOX = /^\[[ xX]\](?:[ \t]+|$)/;
const DELIMITER_CELL = /^:?-+:?$/;

/** Code, math, a wiki link, HTML or a template may hold a pipe. */
const MAY_HIDE_PIPE = /[`{]|\[\[|\$.*\$|<\//;

/** How a line came to be in a paragraph. */
export interface Placement {
  /** The line's number, counted from 1. */
  line: number;
  /** Whether it lacks the prefix of one of the paragraph's containers. */
  isLazy: boolean;
  /** Whether a table with this line as its header is to be left alone. */
  isExcluded: boolean;
}

/** The open paragraph, whose last line a delimiter row can turn into a table's header. */
export class Paragraph {
  /** Whether it is the first block of a list item. */
  opensItem = false;
  /** The table it would be if its header and delimiter row had as many cells as each other. */
  repaired: Table | undefined;
  readonly #text: string;
  readonly #cells: Cells;
  #lineCount = 0;
  #hasSeenDelimiter = false;
  /** Each line's start and end, kept only while the paragraph may be link definitions. */
  #bounds: number[] | undefined;
  #last = { start: 0, index: 0, end: 0, indent: 0, line: 0, isLazy: false, isExcluded: false };

  constructor(text: string) {
    this.#text = text;
    this.#cells = new Cells(text);
  }

  /** Starts again with no lines. */
  reset(opensItem: boolean): void {
    this.opensItem = opensItem;
    this.repaired = this.#bounds = undefined;
    this.#lineCount = 0;
    this.#hasSeenDelimiter = false;
  }

  /** Adds the cursor's line as text. */
  add(cursor: Cursor, { line, isLazy, isExcluded }: Placement): void {
    const { start, index, end, indent } = cursor;
    if (this.#lineCount++ === 0 && this.#text[index] === "[") this.#bounds = [];
    this.#bounds?.push(index, end);
    this.#last = { start, index, end, indent, line, isLazy, isExcluded };
    if (!this.repaired) return;
    const isRow = !isLazy && indent < CODE_INDENT && this.#text[index] === "|" &&
      !isLonePipe(cursor);
    if (isRow) this.repaired.rows++;
    else this.repaired = undefined;
  }

  /**
   * Tries the cursor's line as the delimiter row under the last line.
   *
   * @returns The table that starts, `"excluded"` for one that must stay as written, or
   * `undefined` if the line is only more text.
   */
  tryDelimiter(cursor: Cursor): Table | "excluded" | undefined {
    const text = this.#text;
    if (this.#hasSeenDelimiter || !"|-:".includes(text[cursor.index])) return undefined;
    this.#cells.clear();
    const delimiter = this.#cells.texts(this.#cells.addRow(cursor.index, cursor.end));
    if (!isDelimiter(delimiter)) return undefined;
    this.#hasSeenDelimiter = true;
    const delimiterCells = delimiter.length;

    const header = this.#last;
    const source = text.slice(header.index, header.end);
    const checkbox = this.opensItem && this.#lineCount === 1 ? CHECKBOX.exec(source)?.[0] : "";
    const row = this.#cells.addRow(header.index + (checkbox?.length ?? 0), header.end);
    // A lazy line keeps its indentation, which is a cell of its own when a pipe follows.
    const cells = row.count +
      (header.isLazy && header.indent > 0 && source[0] === "|" ? 1 : 0);
    const isExcluded = header.isExcluded || header.isLazy || header.indent >= CODE_INDENT ||
      !row.hasPipe || Boolean(checkbox);

    const headerPrefix = text.slice(header.start, header.index);
    const table: Table = {
      start: header.start,
      headerStart: header.index,
      line: header.line,
      rows: 1,
      columns: Math.max(cells, delimiterCells),
      // A list marker or footnote label must not be repeated on the rows below it.
      prefix: /[^ \t>]/.test(headerPrefix) ? text.slice(cursor.start, cursor.index) : headerPrefix,
    };
    if (cells === delimiterCells) return isExcluded ? "excluded" : table;
    const isRepairable = !isExcluded && this.#lineCount === 1 && cells > 0 && source[0] === "|" &&
      !MAY_HIDE_PIPE.test(source) && this.#cells.texts(row).every(hasPairedBrackets);
    if (isRepairable) this.repaired = table;
    return undefined;
  }

  /** Whether it holds nothing but link reference definitions. */
  isOnlyLinkDefinitions(): boolean {
    const bounds = this.#bounds;
    if (!bounds) return false;
    let lines = "";
    for (let index = 0; index < bounds.length; index += 2) {
      lines += this.#text.slice(bounds[index], bounds[index + 1]) + "\n";
    }
    return isOnlyLinkDefinitions(lines);
  }
}

function isDelimiter(cells: readonly string[]): boolean {
  return cells.length > 0 && cells.every((cell) => DELIMITER_CELL.test(cell));
}

/** A cell such as `P(A` shows that the pipe after it was not meant to end it. */
function hasPairedBrackets(cell: string): boolean {
  return cell.split(/[([]/).length === cell.split(/[)\]]/).length;
}

/** Whether all that is left of the cursor's line is one pipe, which is a row of no cells. */
export function isLonePipe({ text, index, end }: Cursor): boolean {
  return text.charCodeAt(index) === PIPE && skipPadding(text, index + 1, end) === end;
}
