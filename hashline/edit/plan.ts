/**
 * Turns checked edits of one file into splices, and those into the file's next text.
 *
 * @module
 */

import { around, Objection, type Resolver } from "../anchors/resolve.ts";
import { LIMITS } from "../limits.ts";
import type { Transaction } from "../state/transaction.ts";
import { tooLarge } from "../text/document.ts";
import { Lines } from "../text/lines.ts";
import type { Splice } from "../text/splice.ts";
import { type Spliced, spliceLines } from "../text/splice_lines.ts";
import type { NewText } from "./garbled.ts";
import { locateText } from "./locate_text.ts";
import { refusePastedRows, refuseStrayMarkers } from "./pasted_rows.ts";
import type { LineEdit, TextEdit } from "./request.ts";

/** A splice and the edit that it came from. */
export interface PlannedSplice extends Splice {
  /** What a refusal calls the edit. */
  item: string;
  /** Orders splices at one offset: insertions after a line, then before the next, then the rest. */
  rank: number;
}

/** The edits of one file. */
export class FilePlan {
  readonly resolver: Resolver;
  /** The text that the agent sent for this file. */
  readonly newTexts: (NewText & { item: string })[] = [];
  readonly #context: { transaction: Transaction; separator: string };
  readonly #splices: PlannedSplice[] = [];
  /** The text that offsets refer to. Editing its end as lines first gives it a final ending. */
  #lines: Lines;

  constructor(resolver: Resolver, context: { transaction: Transaction; separator: string }) {
    this.resolver = resolver;
    this.#context = context;
    this.#lines = resolver.document.lines;
  }

  /** @throws {Objection} If the edit cannot be applied beyond doubt. */
  add(edit: LineEdit | TextEdit, item: string): void {
    if (edit.op === "text") this.#addText(edit, item);
    else this.#addLines(edit, item);
  }

  /** The pairs of edits that claim the same text, and the line at which they meet. */
  overlaps(): { item: string; other: string; line: number }[] {
    const splices = this.#splices.sort((a, b) => a.start - b.start || a.rank - b.rank);
    const found = [];
    let widest = splices[0];
    for (const splice of splices.slice(1)) {
      if (splice.start < widest.end) {
        found.push({
          item: splice.item,
          other: widest.item,
          line: this.#lines.lineAt(splice.start),
        });
      }
      if (splice.end > widest.end) widest = splice;
    }
    return found;
  }

  /** The file's next text. Call it once {@linkcode overlaps} has found none. */
  apply(): Spliced {
    const { lines, kept } = spliceLines(this.#lines, this.#splices);
    const wasPadded = this.#lines !== this.resolver.document.lines;
    // A blank last line exists only through its ending.
    if (!wasPadded || lines.count === 0 || lines.at(lines.count) === "") return { lines, kept };
    return { lines: new Lines(lines.text.slice(0, lines.end(lines.count))), kept };
  }

  #addLines({ op, anchor, end, lines, isShorthand }: LineEdit, item: string): void {
    const { resolver } = this;
    const join = (ending: string) => lines.map((line) => line + ending).join("");
    if (!anchor) {
      if (this.#lines.count > 0) {
        throw new Objection("E_BAD_REQUEST", "anchor is missing. Copy one from a row.", around(1));
      }
      this.#noteText(item, lines.join("\n"), 1, 1);
      this.#splices.push({ start: 0, end: 0, text: join("\n"), item, rank: 0 });
      return;
    }
    const [first, last] = resolver.range(anchor, end);
    const isInsert = op === "insert_after" || op === "insert_before";
    if (!isInsert) resolver.assertShown(first, last);
    refusePastedRows(resolver, lines, this.#context.separator, [first, last]);
    if (isShorthand) refuseStrayMarkers(resolver, anchor, lines);
    this.#noteText(item, lines.join("\n"), first, isInsert ? first : last + 1);
    if (op === "replace" && lines.length === 1 && lines[0] === "") {
      resolver.warnings.push(
        `${anchor.anchor} became a blank line. To remove lines, use op "delete".`,
      );
    }
    if (op !== "insert_before" && last === this.#lines.count && this.#lines.unterminated) {
      // After a lone CR, a bare LF would make the two one ending.
      const ending = this.#lines.text.endsWith("\r") ? "\r\n" : this.#lines.ending(last);
      this.#lines = new Lines(this.#lines.text + ending);
    }
    this.#splices.push({
      start: this.#lines.start(op === "insert_after" ? last + 1 : first),
      end: this.#lines.start(op === "insert_before" ? first : last + 1),
      endingOf: isInsert ? first : undefined,
      // A final CR is taken for half of a line break, unless the row showed one as text.
      text: join(this.#lines.at(last).endsWith("\r") ? "\r\n" : "\n"),
      item,
      rank: op === "insert_after" ? 0 : op === "insert_before" ? 1 : 2,
    });
  }

  #addText(edit: TextEdit, item: string): void {
    const { resolver } = this;
    const { lines } = resolver.document;
    const occurrences = locateText(resolver, this.#context.transaction, edit);
    const { newString } = edit;
    if (occurrences.length * newString.length > LIMITS.fileBytes) throw tooLarge(resolver.document);
    const [start, end] = occurrences[0];
    const newLines = newString.split(/\r?\n/);
    if (newLines.length > 1) refusePastedRows(resolver, newLines, this.#context.separator);
    this.#noteText(item, newString, lines.lineAt(start), lines.lineAt(end - 1) + 1);
    for (const [start, end] of occurrences) {
      this.#splices.push({ start, end, text: newString, item, rank: 2 });
    }
  }

  /** Keeps new text for judging, with the lines from `first` up to `next` that it replaces. */
  #noteText(item: string, text: string, first: number, next: number): void {
    const { document } = this.resolver;
    const replaced = document.text.slice(document.lines.start(first), document.lines.start(next));
    this.newTexts.push({ item, text, replaced, document });
  }
}
