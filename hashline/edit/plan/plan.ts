/**
 * Gathers the splices of one file, and makes its next text of them.
 *
 * @module
 */

import { firstMissing } from "../../anchors/ranges.ts";
import { Objection, type Resolver } from "../../anchors/resolve.ts";
import type { Hunk } from "../../results.ts";
import type { Document } from "../../text/document.ts";
import { Lines } from "../../text/lines.ts";
import { composeRuns, followLines, invertRuns, type Run } from "../../text/runs.ts";
import type { Splice } from "../../text/splice.ts";
import { type Spliced, spliceLines } from "../../text/splice_lines.ts";
import { type Seam, type Spacing, tidyBlankLines } from "./blank_lines.ts";
import { type TextChange, toChange } from "../change.ts";
import type { TextRange } from "./find_text.ts";

/** The first and last of some lines. */
export type LineRange = [first: number, last: number];

/** Whole lines that an edit puts into a file. */
export interface Block {
  /** What a refusal calls the edit. */
  item: string;
  lines: readonly string[];
  /** Where they were, if they are moved or indented and not new. */
  origin?: {
    document: Document;
    first: number;
    /** If they were edited on the way: those that stayed, both sides counted from 1. */
    kept?: Run[];
  };
  /** Set on the empty block that stands where moved lines were: where they arrive. */
  leaves?: { plan: FilePlan; block: Block };
  /** Set where a declaration leaves or arrives, so that the blank lines there are tidied. */
  spacing?: Spacing;
}

/** Orders splices at one offset: insertions after a line, before the next, the rest, the end. */
const RANK = { after: 0, before: 1, replace: 2, append: 3 };

/** Characters claimed twice before a batch is refused without a word on each overlap. */
const MAX_OVERLAP = 1_000_000;

interface PlannedSplice extends Splice {
  item: string;
  rank: number;
  block?: Block;
  /** Set for one of the occurrences that an edit replaces wherever they are. */
  isOneOfAll?: boolean;
}

/** The edits of one file. All line numbers and offsets are those from before the call. */
export class FilePlan {
  readonly resolver: Resolver;
  /** Occurrences replaced by a search of a folder. */
  replacements = 0;
  /** The first item that names this file and puts text into it. */
  firstWriter: string | undefined;
  #splices: PlannedSplice[] = [];
  /** The text that offsets refer to. Editing its end as lines first gives it a final ending. */
  #lines: Lines;
  /** Characters that the splices replace, in all. */
  #claimed = 0;

  constructor(resolver: Resolver) {
    this.resolver = resolver;
    this.#lines = resolver.document.lines;
  }

  /** The file as it is. */
  get document(): Document {
    return this.resolver.document;
  }

  /** Puts a block in place of lines. An empty one deletes them. */
  replace([first, last]: LineRange, block: Block): void {
    this.#add(first, last + 1, block, RANK.replace);
  }

  /** Puts a block beside a line. */
  insert(side: "after" | "before", line: number, block: Block): void {
    const next = side === "after" ? line + 1 : line;
    this.#add(next, next, block, RANK[side], line);
  }

  /** Puts a block at the end. */
  append(block: Block): void {
    const { count } = this.#lines;
    this.#add(count + 1, count + 1, block, RANK.append, count);
  }

  /** Puts one text in place of each of some stretches. */
  replaceText(ranges: readonly TextRange[], text: string, item: string, isOneOfAll = false): void {
    for (const [start, end] of ranges) {
      this.#push({ start, end, text, item, rank: RANK.replace, isOneOfAll });
    }
  }

  /**
   * Lets `replace_all` pass over lines that another item replaces or deletes. If that item's text
   * holds the occurrence too, it is unclear whether it should stay, so the two still overlap.
   */
  dropReplacedOccurrences(): void {
    let outer: PlannedSplice | undefined;
    this.#splices.sort((a, b) => a.start - b.start || a.rank - b.rank || b.end - a.end);
    this.#splices = this.#splices.filter((splice) => {
      const { start, end, block, isOneOfAll } = splice;
      if (block && end > start) outer = block.origin || block.leaves ? undefined : splice;
      if (!isOneOfAll || !outer || end > outer.end) return true;
      return outer.text.includes(this.#lines.text.slice(start, end).replaceAll("\r\n", "\n"));
    });
  }

  /**
   * Lets the edits inside moved lines go along with them. They stay, as overlaps, if the lines are
   * also indented, as it is then unclear at which depth new text was written.
   */
  carryInnerEdits(): void {
    this.#splices.sort((a, b) => a.start - b.start || a.rank - b.rank);
    for (const outer of this.#splices.filter(({ block }) => block?.leaves)) {
      const { plan, block } = outer.block!.leaves!;
      const inner = this.#splices.filter((splice) => this.#canCarry(splice, outer));
      if (inner.length === 0 || inner.some(({ start }, at) => start < inner[at - 1]?.end)) continue;
      const lines = new Lines(this.#lines.text.slice(outer.start, outer.end));
      if (block.lines.some((line, at) => line !== lines.at(at + 1))) continue;
      const edited = spliceLines(
        lines,
        inner.map(({ start, end, text }) => (
          { start: start - outer.start, end: end - outer.start, text }
        )),
      );
      if (edited.lines.count === 0) continue;
      const arrival = plan.#splices.find((splice) => splice.block === block)!;
      block.lines = edited.lines.slice();
      block.origin!.kept = edited.kept;
      arrival.text = block.lines.map((line) => `${line}\r\n`).join("");
      const carried = new Set(inner);
      this.#splices = this.#splices.filter((splice) => !carried.has(splice));
    }
  }

  /** Whether a splice writes new text into shown lines, wholly inside those that another moves. */
  #canCarry({ start, end, block }: PlannedSplice, outer: PlannedSplice): boolean {
    if (block?.origin || block?.leaves || block?.spacing) return false;
    // An insertion at an edge stays behind, and old_string must leave the last line its ending.
    const isInside = start === end
      ? outer.start < start && end < outer.end
      : outer.start <= start && (block ? end <= outer.end : end < outer.end);
    // All that arrives edited counts as written by the agent, so it must know the whole line.
    return isInside &&
      firstMissing(this.resolver.seen.known, this.#lines.lineAt(start)) >
        this.#lines.lineAt(block ? end - 1 : end);
  }

  /** The pairs of edits that claim the same text, and the line at which they meet. */
  overlaps(): { item: string; other: string; line: number; isRestructured: boolean }[] {
    const splices = this.#splices.sort((a, b) => a.start - b.start || a.rank - b.rank);
    const found = [];
    let widest = splices[0];
    for (const splice of splices.slice(1)) {
      const { item, start, end } = splice;
      if (start < widest.end) {
        const isRestructured = [splice, widest].some(({ block }) => block?.origin || block?.leaves);
        found.push({ item, other: widest.item, line: this.#lines.lineAt(start), isRestructured });
      }
      if (end > widest.end) widest = splice;
    }
    return found;
  }

  /** The file's change. Call it once {@linkcode overlaps} has found none. */
  toChange(): TextChange {
    const spliced = spliceLines(this.#lines, this.#splices);
    const { moved, seams, insertions } = this.#followBlocks(spliced);
    const tidied = seams.length ? tidyBlankLines(spliced.lines, seams) : undefined;
    const follow = (runs: Run[]) => tidied ? composeRuns(runs, tidied.kept) : runs;
    const lines = this.#withOwnEndings((tidied ?? spliced).lines);
    const change = toChange(this.document, { lines, kept: follow(spliced.kept) }, "lines");
    if (moved.size) {
      change.moved = [...moved].map(([from, runs]) => ({
        from,
        runs: follow(runs).sort((a, b) => a[0] - b[0]),
      }));
    }
    if (!tidied) change.insertions = insertions;
    // A count alone would hide the file's other edits.
    const isOnlyReplaced = this.replacements > 0 && this.replacements === this.#splices.length &&
      !this.#splices.some(({ block }) => block);
    if (isOnlyReplaced) change.replacements = this.replacements;
    return change;
  }

  #add(first: number, next: number, block: Block, rank: number, endingOf?: number): void {
    if (block.lines.length) this.firstWriter ??= block.item;
    if (next > this.#lines.count && this.#lines.unterminated) {
      // After a lone CR, a bare LF would make the two one ending.
      const ending = this.#lines.text.endsWith("\r") ? "\r\n" : this.#lines.ending(next - 1);
      this.#lines = new Lines(this.#lines.text + ending);
    }
    // A sent line's final CR is taken for half of a line break, unless the row showed one as text.
    const neighbour = endingOf ?? next - 1;
    const keepsCr = block.origin || (neighbour > 0 && this.#lines.at(neighbour).endsWith("\r"));
    this.#push({
      start: this.#lines.start(first),
      end: this.#lines.start(next),
      text: block.lines.map((line) => line + (keepsCr ? "\r\n" : "\n")).join(""),
      endingOf,
      item: block.item,
      rank,
      block,
    });
  }

  /** Keeps memory in step with the file, however many items claim all of it. */
  #push(splice: PlannedSplice): void {
    this.#claimed += splice.end - splice.start;
    if (this.#claimed > this.#lines.text.length + MAX_OVERLAP) {
      throw new Objection("E_OVERLAP", "It overlaps earlier items. Change each line only once.");
    }
    this.#splices.push(splice);
  }

  /** Finds the moved and inserted lines, and the seams that declarations leave, in the new text. */
  #followBlocks(
    after: Spliced,
  ): { moved: Map<Document, Run[]>; seams: Seam[]; insertions: Hunk[] } {
    const moved = new Map<Document, Run[]>();
    const seams: Seam[] = [];
    const insertions: Hunk[] = [];
    const unmoved = invertRuns(after.kept);
    let shift = 0;
    for (const { start, end, text, block } of this.#splices) {
      const line = this.#lines.lineAt(start) + shift;
      shift += text.split("\n").length - 1 - (this.#lines.lineAt(end) - this.#lines.lineAt(start));
      if (!block) continue;
      const { lines, origin, spacing } = block;
      if (spacing) seams.push({ line, count: lines.length, ...spacing });
      if (start === end) {
        insertions.push({
          oldLine: this.#lines.lineAt(start),
          oldCount: 0,
          newLine: line,
          newCount: lines.length,
        });
      }
      if (!origin) continue;
      // An old_string that removes a line break can join other text to the first line.
      const first = after.lines.at(line) === lines[0] ? line : line + 1;
      // Lines that indenting left as they were, such as blank ones, may simply have been kept.
      for (const { oldLine: at, count, kept } of followLines(unmoved, first, line + lines.length)) {
        if (kept) continue;
        if (!moved.has(origin.document)) moved.set(origin.document, []);
        const own: Run = [at - line + 1, at, count];
        for (const [from, to, length] of origin.kept ? composeRuns(origin.kept, [own]) : [own]) {
          moved.get(origin.document)!.push([origin.first + from - 1, to, length]);
        }
      }
    }
    return { moved, seams, insertions };
  }

  /** Takes back a final ending that was added, and gives a new file the endings of its lines' source. */
  #withOwnEndings(lines: Lines): Lines {
    const source = this.#splices.find(({ block }) => block?.origin)?.block?.origin?.document;
    if (this.document.text === "" && source?.lines.ending(1) === "\r\n") {
      return new Lines(lines.text.replaceAll("\n", "\r\n"));
    }
    const wasPadded = this.#lines !== this.document.lines;
    // A blank last line exists only through its ending.
    if (!wasPadded || lines.count === 0 || lines.at(lines.count) === "") return lines;
    return new Lines(lines.text.slice(0, lines.end(lines.count)));
  }
}
