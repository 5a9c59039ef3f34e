/**
 * Turns checked edits of one file into splices, and those into the file's next text.
 *
 * @module
 */

import { around, Objection, type Resolver } from "../anchors/resolve.ts";
import { Lines } from "../text/lines.ts";
import type { Splice } from "../text/splice.ts";
import { type Spliced, spliceLines } from "../text/splice_lines.ts";
import { findNearest, findTableText, findText, type TextRange } from "./find_text.ts";
import { refusePastedRows } from "./pasted_rows.ts";
import type { LineEdit, TextEdit } from "./request.ts";

/** Occurrences listed when text occurs more than once. */
const MAX_LISTED = 10;
/** Unseen occurrences that a refusal shows. */
const MAX_UNSEEN = 50;
const MARKDOWN = /\.(md|markdown|mdx)$/i;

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
  readonly #separator: string;
  readonly #splices: PlannedSplice[] = [];
  /** The text that offsets refer to. Editing its end as lines first gives it a final ending. */
  #lines: Lines;

  constructor(resolver: Resolver, separator: string) {
    this.resolver = resolver;
    this.#separator = separator;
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

  #addLines({ op, anchor, end, lines }: LineEdit, item: string): void {
    const { resolver } = this;
    const join = (ending: string) => lines.map((line) => line + ending).join("");
    if (!anchor) {
      if (this.#lines.count > 0) {
        throw new Objection("E_BAD_REQUEST", "anchor is missing. Copy one from a row.", around(1));
      }
      this.#splices.push({ start: 0, end: 0, text: join("\n"), item, rank: 0 });
      return;
    }
    const [first, last] = resolver.range(anchor, end);
    const isInsert = op === "insert_after" || op === "insert_before";
    if (!isInsert) resolver.assertShown(first, last);
    refusePastedRows(resolver, lines, this.#separator, [first, last]);
    if (isInsert && /\w/.test(lines[0]) && lines[0] === this.#lines.at(first)) {
      resolver.warnings.push(
        `The insert at ${anchor.anchor} begins with a copy of that line; both are in the file.`,
      );
    }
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
    const range = edit.anchor && resolver.range(edit.anchor, edit.end);
    if (range) resolver.assertShown(...range, true);
    const scope: TextRange = range
      ? [lines.start(range[0]), lines.start(range[1] + 1)]
      : [0, lines.text.length];
    const occurrences = this.#find(edit, scope, range);
    const { current, disturbed } = resolver.view;
    // Replacing every occurrence cannot take one for another.
    if (!range && (!current || (disturbed && !edit.replaceAll))) this.#assertUnchanged(occurrences);
    const newLines = edit.newString.split(/\r?\n/);
    if (newLines.length > 1) refusePastedRows(resolver, newLines, this.#separator);
    for (const [start, end] of occurrences) {
      this.#splices.push({ start, end, text: edit.newString, item, rank: 2 });
    }
  }

  #find(
    { oldString, replaceAll }: TextEdit,
    scope: TextRange,
    range?: [number, number],
  ): TextRange[] {
    const { lines } = this.resolver.document;
    const exact = findText(lines, oldString, scope, !replaceAll);
    const mayBePadded = exact.length === 0 && MARKDOWN.test(this.resolver.document.path);
    const occurrences = mayBePadded ? findTableText(lines, oldString, scope) : exact;
    if (occurrences.length === 0) {
      const nearest = findNearest(lines, oldString);
      const span = oldString.split("\n").length - 1;
      throw new Objection(
        "E_NO_MATCH",
        `old_string is not in ${range ? "the anchored lines" : "the file"}. ` +
          "Copy the current text exactly, or edit by anchor.",
        range ? around(...range) : nearest ? around(nearest - span, nearest + span) : [],
      );
    }
    if (occurrences.length > 1 && !(replaceAll && exact.length)) {
      throw new Objection(
        "E_AMBIGUOUS",
        `old_string occurs ${occurrences.length} times. Add the anchor of the line that you mean, ` +
          "more text, or replace_all.",
        occurrences.slice(0, MAX_LISTED).map(([start]) => lines.lineAt(start)),
      );
    }
    return occurrences;
  }

  /**
   * Text that is unique now may not be the text that the agent saw, unless nobody else has touched
   * the file. So otherwise the lines themselves must have been shown.
   */
  #assertUnchanged(occurrences: TextRange[]): void {
    const { lines } = this.resolver.document;
    const objections: Objection[] = [];
    for (const [start, end] of occurrences) {
      try {
        this.resolver.assertShown(lines.lineAt(start), lines.lineAt(end - 1), true);
      } catch (objection) {
        objections.push(objection as Objection);
        if (objections.length > MAX_UNSEEN) break;
      }
    }
    if (objections.length === 0) return;
    const isFew = objections.length <= MAX_UNSEEN;
    throw new Objection(
      objections[0].code,
      "old_string matches text that you have not been shown as it is now. " +
        (isFew ? "Check the rows and resend." : "Read the file (any part will do) and resend."),
      isFew ? objections.flatMap((objection) => objection.lines) : [],
    );
  }
}
