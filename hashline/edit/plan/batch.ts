/**
 * Plans each item of a batch against the files as they were before the call.
 *
 * @module
 */

import { Objection, pathOfAnchor } from "../../anchors/resolve.ts";
import type { Call } from "../../call.ts";
import { Refusal } from "../../errors.ts";
import { LIMITS } from "../../limits.ts";
import type { Transaction } from "../../state/transaction.ts";
import { type Document, tooLarge } from "../../text/document.ts";
import { BatchFiles } from "./batch_files.ts";
import { depthOf, spacingOf } from "./blank_lines.ts";
import { findInFolder } from "./find_in_folder.ts";
import type { TextRange } from "./find_text.ts";
import type { NewText } from "./garbled.ts";
import { indentLines } from "./indent_lines.ts";
import { locateText } from "./locate_text.ts";
import type { Failure } from "../objections.ts";
import { Lines } from "../../text/lines.ts";
import { refusePastedRows, refuseStrayMarkers } from "./pasted_rows.ts";
import type { FilePlan, LineRange } from "./plan.ts";
import { type Item, type LineEdit, type MoveEdit, parseEdit, type TextEdit } from "./request.ts";
import { LineSelector } from "./select_lines.ts";
import { Conflict } from "../commit/conflict.ts";

/** A text without any of these has no string that spans lines, whatever its language. */
const MAY_OPEN_STRING = /["'`]|<<|\[\[/;
/** How a comment or decorator begins, and no declaration does. */
const PREAMBLE = /^\s*[^\w\s]/;

/** What the items of one call add up to. */
export class Batch {
  readonly files: BatchFiles;
  /** Why items cannot be applied. */
  readonly failures: Failure[] = [];
  /** Doubts about items that can, and facts that the agent must know. */
  readonly warnings: string[] = [];
  /** The text that the agent sent, to be judged once all of it is known. */
  readonly newTexts: (NewText & { item: string })[] = [];
  readonly #call: Call;
  readonly #transaction: Transaction;
  readonly #selector: LineSelector;
  readonly #strings = new Map<Document, Set<number> | undefined>();
  /** The item being planned, and the file that an objection to it would be about. */
  #item = "";
  #subject: Document | undefined;

  constructor(call: Call, transaction: Transaction) {
    this.#call = call;
    this.#transaction = transaction;
    this.files = new BatchFiles(call, transaction);
    this.#selector = new LineSelector(call);
  }

  /** Plans an item, or notes why it fails. */
  async add(item: Item): Promise<void> {
    this.#item = item.label;
    this.#subject = undefined;
    try {
      await this.#plan(item);
    } catch (objection) {
      if (!(objection instanceof Objection || objection instanceof Refusal)) throw objection;
      // An item that is refused for its form may still ask for rows, as a bare line number does.
      if (!this.#subject && item.path && "lines" in objection && objection.lines.length) {
        await this.#open(item.path).catch(() => {});
      }
      this.failures.push({ objection, item: item.label, document: this.#subject });
    }
  }

  async #plan({ edit: sent, path: named }: Item): Promise<void> {
    const edit = parseEdit(sent, this.#call.settings.separator);
    const path = named ?? (edit.anchor && pathOfAnchor(this.#transaction, edit.anchor.anchor));
    if (!path) throw new Objection("E_BAD_REQUEST", "file_path is missing. Name the file.");
    switch (edit.op) {
      case "file":
        return await this.files.moveOrDelete(path, edit.to);
      case "text":
        return await this.#replaceText(path, edit);
      case "move":
      case "indent":
        return await this.#moveOrIndent(await this.#open(path), edit);
      case "append":
        return this.#append(await this.files.openEnd(path), edit);
      default:
        return await this.#editLines(await this.#open(path), edit);
    }
  }

  async #open(path: string): Promise<FilePlan> {
    const plan = await this.files.open(path);
    this.#subject = plan.document;
    return plan;
  }

  #append(plan: FilePlan, { lines }: LineEdit): void {
    refusePastedRows(plan.resolver, new Lines(lines.join("\n")), this.#call.settings.separator);
    this.#noteText(plan, lines.join("\n"));
    plan.append({ item: this.#item, lines });
  }

  async #editLines(plan: FilePlan, edit: LineEdit): Promise<void> {
    const { op, anchor, symbol, lines } = edit;
    const { resolver, document } = plan;
    if (!anchor && !symbol && document.text === "") return this.#append(plan, edit);
    const range = await this.#selector.select(resolver, edit);
    const [first, last] = range;
    const block = { item: this.#item, lines };
    if (op === "delete" && symbol) {
      return plan.replace(range, { ...block, spacing: spacingOf(document.lines, first, last) });
    }
    if (op === "replace" || op === "delete") resolver.assertShown(first, last);
    refusePastedRows(resolver, new Lines(lines.join("\n")), this.#call.settings.separator, range);
    if (edit.isShorthand) refuseStrayMarkers(resolver, anchor!, lines);
    if (op !== "delete") {
      this.#noteText(plan, lines.join("\n"), op === "replace" ? range : undefined);
    }

    if (op === "insert_after") return plan.insert("after", last, block);
    if (op === "insert_before") return plan.insert("before", first, block);
    plan.replace(range, block);
    if (lines.length === 1 && lines[0] === "") {
      const name = anchor?.anchor ?? symbol;
      this.warnings.push(`${name} became a blank line. To remove lines, use op "delete".`);
    } else if (symbol && PREAMBLE.test(document.lines.at(first)) && !PREAMBLE.test(lines[0])) {
      this.warnings.push(`The comment or decorators above ${symbol} were replaced with it.`);
    }
  }

  async #replaceText(path: string, edit: TextEdit): Promise<void> {
    const selects = edit.anchor || edit.symbol;
    if (await this.files.isFolder(path)) {
      if (edit.replaceAll && !selects) return await this.#replaceInFolder(path, edit);
      const message = `${path} is a folder. Name a file, or set replace_all for all of its files.`;
      throw new Objection("E_NOT_FILE", message);
    }
    const plan = await this.#open(path);
    const range = selects ? await this.#selector.select(plan.resolver, edit) : undefined;
    const occurrences = locateText(plan.resolver, this.#transaction, edit, range);
    this.#noteReplacement(plan, occurrences[0], edit);
    this.#replaceEach(plan, occurrences, edit);
    plan.firstWriter ??= this.#item;
  }

  async #replaceInFolder(path: string, edit: TextEdit): Promise<void> {
    const { files, notices } = await findInFolder(this.#call, path, edit);
    this.files.notices.push(...notices);
    for (const [index, { document, ranges }] of files.entries()) {
      const plan = this.files.adopt(document);
      if (plan.document.content.hash !== document.content.hash) {
        throw new Conflict(document);
      }
      if (index === 0) this.#noteReplacement(plan, ranges[0], edit);
      this.#replaceEach(plan, ranges, edit);
      plan.replacements += ranges.length;
    }
  }

  #replaceEach(plan: FilePlan, ranges: readonly TextRange[], { newString }: TextEdit): void {
    if (ranges.length * newString.length > LIMITS.fileBytes) throw tooLarge(plan.document);
    plan.replaceText(ranges, newString, this.#item);
  }

  async #moveOrIndent(source: FilePlan, edit: MoveEdit): Promise<void> {
    const { document } = source;
    const range = await this.#selector.select(source.resolver, edit);
    const [first, last] = range;
    const { plan, side, line } = edit.op === "move"
      ? await this.#destination(source, edit)
      : { plan: source };
    this.#subject = document;
    if (plan === source && line !== undefined && line >= first && line <= last) {
      const message = `The destination, line ${line}, is among the moved lines ${first}-${last}. ` +
        "Name a line outside them.";
      throw new Objection("E_OVERLAP", message, [first, line, last]);
    }

    const lines = edit.indent
      ? await this.#indent(document, range, edit.indent, plan.document)
      : document.lines.slice(first, last - first + 1);
    const block = { item: this.#item, lines, origin: { document, first } };
    if (edit.op === "indent") return source.replace(range, block);
    const spacing = edit.symbol ? spacingOf(document.lines, first, last) : undefined;
    source.replace(range, { item: this.#item, lines: [], spacing });
    const arriving = { ...block, spacing: spacing && { ...spacing, depth: depthOf(lines[0]) } };
    if (side) plan.insert(side, line, arriving);
    else plan.append(arriving);
  }

  async #destination(source: FilePlan, { after, before, to }: MoveEdit): Promise<Destination> {
    const marker = after ?? before;
    if (!marker) return { plan: await this.files.openEnd(to!) };
    const path = to ?? this.#transaction.ownerOf(marker.anchor)?.path;
    const plan = path ? await this.#open(path) : source;
    return { plan, side: after ? "after" : "before", line: plan.resolver.line(marker) };
  }

  async #indent(
    source: Document,
    [first, last]: LineRange,
    levels: number,
    destination: Document,
  ): Promise<string[]> {
    if (!this.#strings.has(source)) {
      const lines = await this.#call.stringFinder?.(source, this.#call.signal);
      this.#strings.set(source, lines && new Set(lines));
      if (!lines && MAY_OPEN_STRING.test(source.text)) {
        this.warnings.push(
          `Strings are not recognised in ${source.displayPath}: any that span lines were indented too.`,
        );
      }
    }
    const inStrings = this.#strings.get(source) ?? new Set();
    return indentLines(source, [first, last], { levels, destination, inStrings });
  }

  #noteReplacement(plan: FilePlan, [start, end]: TextRange, { newString }: TextEdit): void {
    const { lines } = plan.document;
    const newLines = newString.split(/\r?\n/);
    if (newLines.length > 1) {
      refusePastedRows(
        plan.resolver,
        new Lines(newLines.join("\n")),
        this.#call.settings.separator,
      );
    }
    this.#noteText(plan, newString, [lines.lineAt(start), lines.lineAt(end - 1)]);
  }

  #noteText(plan: FilePlan, text: string, [first, last]: LineRange = [1, 0]): void {
    const { document } = plan;
    const replaced = document.text.slice(
      document.lines.start(first),
      document.lines.start(last + 1),
    );
    this.newTexts.push({ item: this.#item, text, replaced, document });
  }
}

/** Where moved lines go: beside a line, or to the file's end. */
type Destination =
  | { plan: FilePlan; side: "after" | "before"; line: number }
  | { plan: FilePlan; side?: undefined; line?: undefined };
