/**
 * Follows GFM's block structure, as GitHub's cmark-gfm reads it, just far enough to tell which
 * lines are tables. It makes one pass, builds no tree and never looks at inline content.
 */

import { PIPE } from "../characters.ts";
import type { Lines } from "../lines.ts";
import {
  CODE_INDENT,
  type Container,
  Containers,
  takeFootnoteLabel,
  takeListMarker,
} from "./containers.ts";
import { Cursor } from "./cursor.ts";
import { Exclusions, findFrontMatterEnd } from "./exclusions.ts";
import { matchHtmlBlock } from "./html_block.ts";
import { isLonePipe, Paragraph } from "./paragraph.ts";
import { Shortcuts } from "./shortcuts.ts";
import type { Table } from "./table.ts";

const ATX_HEADING = /^#{1,6}(?:[ \t]|$)/;
const OPENING_FENCE = /^(?:`{3,}(?=[^`]*$)|~{3,})/;
const CLOSING_FENCE = /^(?:`+|~+)[ \t]*$/;
const UNDERLINE = /^(?:=+|-+)[ \t]*$/;

/**
 * Passes each table to `visit`, in order.
 *
 * @param lines The document, with no line read yet.
 * @param repair Whether to include paragraphs that a repair would make tables.
 * @returns How many lines the text has.
 */
export function findTables(lines: Lines, repair: boolean, visit: (table: Table) => void): number {
  const { text } = lines;
  const start = text.startsWith("\ufeff") ? 1 : 0;
  const scanner = new Scanner(text, repair, visit);
  // Lines that end before this are only counted.
  let resume = findFrontMatterEnd(text, start) + 1;
  let line = 0;
  for (lines.seek(start); lines.advance();) {
    line++;
    if (lines.end < resume) continue;
    scanner.read(line, lines.start, lines.end);
    resume = scanner.findNextThatMatters();
  }
  scanner.closeLeaf();
  return line;
}

class Scanner {
  readonly #repair: boolean;
  readonly #visit: (table: Table) => void;
  readonly #cursor: Cursor;
  readonly #paragraph: Paragraph;
  readonly #exclusions: Exclusions;
  readonly #shortcuts: Shortcuts;
  readonly #containers = new Containers();
  /** The innermost open block. Blocks that need no memory, such as indented code, are `none`. */
  #leaf: "none" | "paragraph" | "table" | "fence" | "html" = "none";
  /** The open table, unless it is excluded. */
  #table: Table | undefined;
  #fence = "";
  #htmlEnd = /$/;
  #line = 0;
  /** How many containers the current line continues or has opened. */
  #depth = 0;
  /** No thematic break starts before this offset, so `- - - - x` is not read once per item. */
  #breakRuledOutUntil = 0;

  constructor(text: string, repair: boolean, visit: (table: Table) => void) {
    this.#repair = repair;
    this.#visit = visit;
    this.#cursor = new Cursor(text);
    this.#paragraph = new Paragraph(text);
    this.#exclusions = new Exclusions(text);
    this.#shortcuts = new Shortcuts(text);
  }

  read(line: number, start: number, end: number): void {
    const cursor = this.#cursor;
    cursor.reset(start, end);
    this.#line = line;
    this.#depth = this.#containers.match(cursor);
    if (this.#isIn("fence")) return this.#readFenced();
    if (this.#isIn("html")) return this.#readHtml();

    while (!cursor.isBlank) {
      if (cursor.indent >= CODE_INDENT) {
        if (this.#leaf === "paragraph") this.#addToParagraph(false);
        else this.#startLeaf("none");
        return;
      }
      // A pipe starts no other block, so a long table need not try each kind on every row.
      if (cursor.text.charCodeAt(cursor.index) === PIPE) return this.#readText();
      if (this.#tryLeaf()) return;
      const container = this.#tryContainer();
      if (container === undefined) return this.#readText();
      this.#closeUnmatched();
      this.#containers.push(container);
      this.#depth++;
    }
    this.#closeUnmatched();
  }

  /** An offset such that the lines which end before it need not be read. */
  findNextThatMatters(): number {
    const { text, end } = this.#cursor;
    if (this.#leaf === "none" && !this.#exclusions.ignoresNextBlock) {
      return this.#shortcuts.from(end);
    }
    // Outside containers, nothing but its closing fence ends fenced code.
    if (this.#leaf === "fence" && this.#containers.depth === 0) {
      const fence = text.indexOf(this.#fence, end);
      return fence < 0 ? text.length + 1 : fence;
    }
    return end;
  }

  closeLeaf(): void {
    if (this.#leaf === "table" && this.#table) this.#visit(this.#table);
    if (this.#leaf === "paragraph") {
      const paragraph = this.#paragraph;
      if (paragraph.repaired && this.#repair) this.#visit(paragraph.repaired);
      this.#containers.endsInEmptyItem = paragraph.opensItem && paragraph.isOnlyLinkDefinitions();
    }
    this.#leaf = "none";
  }

  /** Whether the line has every prefix that it needs to continue a leaf of this kind. */
  #isIn(leaf: "paragraph" | "table" | "fence" | "html"): boolean {
    return this.#leaf === leaf && this.#depth === this.#containers.depth;
  }

  #closeUnmatched(): void {
    this.closeLeaf();
    this.#containers.truncate(this.#depth);
  }

  /** Returns whether an ignore comment applies to the new block. */
  #startLeaf(leaf: "none" | "paragraph" | "fence" | "html"): boolean {
    this.#closeUnmatched();
    if (leaf === "paragraph") this.#paragraph.reset(this.#containers.endsInEmptyItem);
    this.#containers.endsInEmptyItem = false;
    this.#leaf = leaf;
    return this.#exclusions.startBlock();
  }

  /** Reads the line if it starts a heading, a fence, an HTML block or a thematic break. */
  #tryLeaf(): boolean {
    const cursor = this.#cursor;
    switch (cursor.text[cursor.index]) {
      case "#":
        if (!ATX_HEADING.test(cursor.rest)) return false;
        this.#startLeaf("none");
        return true;
      case "`":
      case "~":
        this.#fence = OPENING_FENCE.exec(cursor.rest)?.[0] ?? "";
        if (this.#fence === "") return false;
        this.#startLeaf("fence");
        return true;
      case "<": {
        const end = matchHtmlBlock(cursor.rest, this.#isIn("paragraph"));
        if (!end) return false;
        this.#startLeaf("html");
        this.#htmlEnd = end;
        this.#readHtml();
        return true;
      }
      case "=":
        return this.#tryUnderline();
      case "-":
        return this.#tryUnderline() || this.#tryThematicBreak();
      case "*":
      case "_":
        return this.#tryThematicBreak();
      default:
        return false;
    }
  }

  #tryUnderline(): boolean {
    if (!this.#isIn("paragraph") || !UNDERLINE.test(this.#cursor.rest)) return false;
    if (this.#paragraph.isOnlyLinkDefinitions()) this.#addToParagraph(false);
    else this.#leaf = "none";
    return true;
  }

  #tryThematicBreak(): boolean {
    const { text, index: start, end } = this.#cursor;
    if (start < this.#breakRuledOutUntil) return false;
    let marks = 0;
    let index = start;
    for (; index < end; index++) {
      if (text[index] === text[start]) marks++;
      else if (text[index] !== " " && text[index] !== "\t") break;
    }
    this.#breakRuledOutUntil = index;
    if (index < end || marks < 3) return false;
    this.#startLeaf("none");
    return true;
  }

  #tryContainer(): Container | undefined {
    const cursor = this.#cursor;
    const first = cursor.text[cursor.index];
    if (first === "[") return takeFootnoteLabel(cursor);
    if (first === ">") {
      cursor.takeWithSpace(1);
      return "quote";
    }
    return first <= "9" ? takeListMarker(cursor, this.#isIn("paragraph")) : undefined;
  }

  #readFenced(): void {
    const cursor = this.#cursor;
    const closes = cursor.indent < CODE_INDENT &&
      cursor.text.startsWith(this.#fence, cursor.index) && CLOSING_FENCE.test(cursor.rest);
    if (closes) this.#leaf = "none";
  }

  #readHtml(): void {
    const line = this.#cursor.rest;
    this.#exclusions.readHtml(line);
    if (this.#htmlEnd.test(line)) this.#leaf = "none";
  }

  /** Reads a line that starts no other kind of block. */
  #readText(): void {
    const cursor = this.#cursor;
    if (this.#isIn("table") && !isLonePipe(cursor)) {
      if (this.#table) this.#table.rows++;
      return;
    }
    if (this.#leaf !== "paragraph") {
      const isIgnored = this.#startLeaf("paragraph");
      this.#exclusions.readParagraphStart(cursor.index, cursor.end);
      return this.#addToParagraph(isIgnored);
    }
    const table = this.#isIn("paragraph") ? this.#paragraph.tryDelimiter(cursor) : undefined;
    if (!table) return this.#addToParagraph(false);
    this.#leaf = "table";
    this.#table = table === "excluded" ? undefined : { ...table, rows: 2 };
  }

  #addToParagraph(isIgnored: boolean): void {
    this.#paragraph.add(this.#cursor, {
      line: this.#line,
      isLazy: !this.#isIn("paragraph"),
      isExcluded: isIgnored || this.#exclusions.covers(this.#cursor.index),
    });
  }
}
