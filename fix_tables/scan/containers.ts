import { GREATER_THAN } from "../characters.ts";
import type { Cursor } from "./cursor.ts";

/** Indentation that makes a line code, and that continues a footnote. */
export const CODE_INDENT = 4;

/** An open container. A list item is the number of columns by which its content is indented. */
export type Container = "quote" | "footnote" | number;

/** The quotes, list items and footnotes that are open, outermost first. */
export class Containers {
  /** Whether the innermost one is a list item with nothing in it, which a blank line ends. */
  endsInEmptyItem = false;
  readonly #open: Container[] = [];
  // The depths of the quotes and footnotes, so that a blank line costs the same at any depth.
  readonly #quotes: number[] = [];
  readonly #footnotes: number[] = [];

  /** How many are open. */
  get depth(): number {
    return this.#open.length;
  }

  /** Consumes the prefixes that a line has, and returns how many containers it continues. */
  match(cursor: Cursor): number {
    const open = this.#open;
    let quotes = 0;
    let footnotes = 0;
    for (let depth = 0; depth < open.length; depth++) {
      const container = open[depth];
      if (container === "quote") {
        const isMarked = cursor.indent < CODE_INDENT &&
          cursor.text.charCodeAt(cursor.index) === GREATER_THAN;
        if (!isMarked) return depth;
        cursor.takeWithSpace(1);
        quotes++;
        continue;
      }
      const width = container === "footnote" ? CODE_INDENT : container;
      if (cursor.indent >= width) {
        cursor.indent -= width;
        if (container === "footnote") footnotes++;
        continue;
      }
      if (!cursor.isBlank) return depth;
      // On GitHub an empty line continues a footnote, but a line of too few spaces ends it.
      const last = open.length - (this.endsInEmptyItem ? 1 : 0);
      const footnote = cursor.start === cursor.end ? last : this.#footnotes[footnotes] ?? last;
      return Math.min(last, footnote, this.#quotes[quotes] ?? last);
    }
    return open.length;
  }

  /** Opens a container inside the others. */
  push(container: Container): void {
    if (container === "quote") this.#quotes.push(this.depth);
    if (container === "footnote") this.#footnotes.push(this.depth);
    this.#open.push(container);
    this.endsInEmptyItem = typeof container === "number";
  }

  /** Closes all but the outermost `depth`. */
  truncate(depth: number): void {
    while (this.depth > depth) {
      const container = this.#open.pop();
      if (container === "quote") this.#quotes.pop();
      if (container === "footnote") this.#footnotes.pop();
      this.endsInEmptyItem = false;
    }
  }
}

const FOOTNOTE_LABEL = /\[\^[^\] \t\r\n]+\]:/y;
const LIST_MARKER = /(?:[-+*]|\d{1,9}[.)])(?![^ \t\r\n])/y;
const INTERRUPTING_LIST_MARKER = /(?:[-+*]|0{0,8}1[.)])(?=[ \t]+[^ \t\r\n])/y;

/** Consumes a footnote's label, if the cursor is at one. */
export function takeFootnoteLabel(cursor: Cursor): Container | undefined {
  const length = matchLength(FOOTNOTE_LABEL, cursor);
  if (length === 0) return undefined;
  cursor.take(length);
  cursor.indent = 0;
  return "footnote";
}

/** Consumes a list item's marker, if the cursor is at one. Fewer can interrupt a paragraph. */
export function takeListMarker(cursor: Cursor, interrupts: boolean): Container | undefined {
  const length = matchLength(interrupts ? INTERRUPTING_LIST_MARKER : LIST_MARKER, cursor);
  if (length === 0) return undefined;
  const width = cursor.indent + length + 1;
  cursor.takeWithSpace(length);
  if (cursor.isBlank || cursor.indent >= CODE_INDENT) return width;
  const padding = cursor.indent;
  cursor.indent = 0;
  return width + padding;
}

function matchLength(pattern: RegExp, cursor: Cursor): number {
  pattern.lastIndex = cursor.index;
  return pattern.test(cursor.text) ? pattern.lastIndex - cursor.index : 0;
}
