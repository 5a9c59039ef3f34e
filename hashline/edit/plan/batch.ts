/**
 * Plans each item of a batch against the files as they were before the call.
 *
 * @module
 */

import { dirname, extname } from "node:path";
import { Objection, pathOfAnchor } from "../../anchors/resolve.ts";
import type { Marker } from "../../anchors/marker.ts";
import type { Call } from "../../call.ts";
import { Refusal } from "../../errors.ts";
import { LIMITS } from "../../limits.ts";
import type { Transaction } from "../../state/transaction.ts";
import { type Document, tooLarge } from "../../text/document.ts";
import { BatchFiles } from "./batch_files.ts";
import { depthOf, marginOf, spacingOf, standsApart } from "./blank_lines.ts";
import {
  atEnd,
  besideDeclaration,
  besideLine,
  type Destination,
  type Moving,
} from "./destination.ts";
import { findInFolder } from "./find_in_folder.ts";
import type { TextRange } from "./find_text.ts";
import { assertNotFolded, PREAMBLE } from "./folded_rows.ts";
import type { NewText } from "./garbled.ts";
import { differInStyle, type Indenting, indentLines } from "./indent_lines.ts";
import { locateText } from "./locate_text.ts";
import { ambiguousWord, findNamed, openRecentFiles } from "./name_or_anchor.ts";
import { Outlines } from "./outlines.ts";
import type { Failure } from "../objections.ts";
import { Lines } from "../../text/lines.ts";
import { refusePastedRows, refuseStrayMarkers } from "./pasted_rows.ts";
import type { Block, FilePlan, LineRange } from "./plan.ts";
import { type Item, type LineEdit, type MoveEdit, parseEdit, type TextEdit } from "./request.ts";
import { judgeNamesakes, selectLines } from "./select_lines.ts";
import { Conflict } from "../commit/conflict.ts";

/** A text without any of these has no string that spans lines, whatever its language. */
const MAY_OPEN_STRING = /["'`]|<<|\[\[/;
/** The line by which a file of Go, Java or Kotlin names the package of its folder. */
const PACKAGE = /^package [\w.]+;?/m;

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
  readonly #outlines: Outlines;
  readonly #strings = new Map<Document, Set<number> | undefined>();
  /** The item being planned, and the file that an objection to it would be about. */
  #item = "";
  #subject: Document | undefined;

  constructor(call: Call, transaction: Transaction) {
    this.#call = call;
    this.#transaction = transaction;
    this.files = new BatchFiles(call, transaction);
    this.#outlines = new Outlines(call);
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
    if (edit.isBare && !edit.end) await this.#assertNoName(path, edit.anchor!, !named);
    switch (edit.op) {
      case "file":
        return await this.files.moveOrDelete(path, edit.to);
      case "text":
        return await this.#replaceText(path, edit);
      case "move":
        return await this.#move(await this.#open(path), edit);
      case "indent":
        return await this.#indentInPlace(await this.#open(path), edit);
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

  /** @param isAnywhere Whether the item names no file, so that a name may be of any recent one. */
  async #assertNoName(path: string, word: Marker, isAnywhere: boolean): Promise<void> {
    if (await this.files.isFolder(path)) return;
    const { document: own, resolver: { ledger } } = await this.#open(path);
    const others = isAnywhere
      ? await openRecentFiles(this.#call, this.#transaction, own.path, word)
      : [];
    for (const document of [own, ...others]) {
      const matches = await findNamed(this.#outlines, document, word);
      const isThatRow = document === own &&
        matches.some(({ line }) => line === ledger.lineOf(word.anchor));
      if (matches.length === 0 || isThatRow) continue;
      const asSymbol = `"symbol":"${word.anchor}" in place of anchor, and file_path`;
      if (ledger.hasUsed(word.anchor)) {
        throw ambiguousWord(word, ledger, { document, named: matches[0] }, asSymbol);
      }
      if (document !== own) continue;
      const message =
        `${word.anchor} is no anchor of ${own.displayPath}. For the declaration, send ${asSymbol}.`;
      throw new Objection("E_BAD_ANCHOR", message, [matches[0].line]);
    }
  }

  async #select({ resolver }: FilePlan, edit: LineEdit | MoveEdit | TextEdit): Promise<LineRange> {
    const range = await selectLines(this.#outlines, resolver, edit);
    if (edit.anchor) await assertNotFolded(this.#outlines, resolver, edit, range);
    return range;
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
    const range = await this.#select(plan, edit);
    const [first, last] = range;
    const block = { item: this.#item, lines };
    if (symbol && (op === "replace" || op === "delete")) {
      const warning = await judgeNamesakes(this.#outlines, document, symbol, edit);
      if (warning) this.warnings.push(warning);
    }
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
    const range = selects ? await this.#select(plan, edit) : undefined;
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

  #replaceEach(
    plan: FilePlan,
    ranges: readonly TextRange[],
    { newString, replaceAll }: TextEdit,
  ): void {
    if (ranges.length * newString.length > LIMITS.fileBytes) throw tooLarge(plan.document);
    plan.replaceText(ranges, newString, this.#item, replaceAll);
  }

  async #indentInPlace(plan: FilePlan, edit: MoveEdit): Promise<void> {
    const { document } = plan;
    const range = await this.#select(plan, edit);
    const lines = await this.#indent(document, range, {
      levels: edit.indent,
      destination: document,
    });
    plan.replace(range, { item: this.#item, lines, origin: { document, first: range[0] } });
  }

  async #move(source: FilePlan, edit: MoveEdit): Promise<void> {
    const { document } = source;
    const range = await this.#select(source, edit);
    const [first, last] = range;
    const moving = { source, range, edit };
    const destination = await this.#destination(moving);
    const { plan, beside, neighbour } = destination;
    this.#subject = document;
    if (plan === source && beside && beside.line >= first && beside.line <= last) {
      const message =
        `The destination, line ${beside.line}, is among the moved lines ${first}-${last}. ` +
        "Name a line outside them.";
      throw new Objection("E_OVERLAP", message, [first, beside.line, last]);
    }

    const lines = await this.#fit(moving, destination);
    const isWhole = edit.symbol ||
      standsApart(document.lines, await this.#outlines.orNone(document), range);
    const spacing = isWhole ? spacingOf(document.lines, first, last) : undefined;
    const arriving: Block = { item: this.#item, lines, origin: { document, first } };
    source.replace(range, {
      item: this.#item,
      lines: [],
      spacing,
      leaves: { plan, block: arriving },
    });
    if (spacing) {
      const depth = depthOf(lines[0]);
      // At another depth, declarations stand apart by other gaps.
      let { gap } = spacing;
      if (depth > spacing.depth) gap = Math.min(gap, 1);
      if (depth < spacing.depth && neighbour) {
        gap = Math.max(gap, spacingOf(plan.document.lines, ...neighbour).gap);
      }
      arriving.spacing = { depth, gap };
      this.#beginPackage(document, plan);
    }
    if (beside) plan.insert(beside.side, beside.line, arriving);
    else plan.append(arriving);
  }

  async #destination(moving: Moving): Promise<Destination> {
    const { source, edit: { beside, to, symbol } } = moving;
    if (!beside) {
      const plan = await this.files.openEnd(to!);
      return symbol ? await atEnd(this.#outlines, plan) : { plan };
    }
    const { side, text, marker, isBare } = beside;
    const home = to ? await this.#open(to) : source;
    const bySymbol = async () =>
      besideDeclaration(
        home,
        side,
        await selectLines(this.#outlines, home.resolver, { symbol: text }),
      );
    if (!marker) return await bySymbol();

    const owner = to ? undefined : this.#transaction.ownerOf(marker.anchor);
    const ledger = owner && owner.path !== home.document.path ? owner.ledger : home.resolver.ledger;
    const matches = isBare ? await findNamed(this.#outlines, home.document, marker) : [];
    if (matches.length) {
      const line = ledger === home.resolver.ledger ? ledger.lineOf(marker.anchor) : undefined;
      const isThatRow = matches.some((match) => match.line === line);
      if (isThatRow || !ledger.hasUsed(marker.anchor)) return await bySymbol();
      const declared = { document: home.document, named: matches[0] };
      throw ambiguousWord(marker, ledger, declared, `"${marker.anchor}()"`);
    }
    const plan = owner ? await this.#open(owner.path) : home;
    return await besideLine(
      this.#outlines,
      { plan, side, line: plan.resolver.line(marker) },
      moving,
    );
  }

  /** The moved lines as they arrive. A declaration takes the indentation of its new place. */
  async #fit(
    { source: { document }, range, edit }: Moving,
    { plan: { document: destination }, beside, neighbour }: Destination,
  ): Promise<string[]> {
    if (edit.indent) {
      return await this.#indent(document, range, { levels: edit.indent, destination });
    }
    const lines = document.lines.slice(range[0], range[1] - range[0] + 1);
    if (!edit.symbol || (beside && !neighbour)) return lines;
    // Under a heading, indentation is content.
    if ((await this.#outlines.orNone(document))[0].kind === "heading") return lines;
    const margin = beside ? marginOf(destination.lines.at(neighbour![0])) : "";
    if (margin === marginOf(lines[0]) && !differInStyle(document, destination)) return lines;
    if (!margin !== !marginOf(lines[0])) {
      this.warnings.push(`${edit.symbol} is now ${margin ? "nested" : "at the top level"}.`);
    }
    return await this.#indent(document, range, { levels: 0, margin, destination });
  }

  /** Begins a new file with the package line of its folder, or says that it lacks one. */
  #beginPackage(source: Document, plan: FilePlan): void {
    const { path, displayPath, text } = plan.document;
    if (text !== "" || plan.firstWriter || !/^\.(go|java|kt)$/.test(extname(path))) return;
    const [line] = PACKAGE.exec(source.text) ?? [];
    if (!line) return;
    const isSibling = dirname(path) === dirname(source.path);
    if (isSibling) plan.append({ item: this.#item, lines: [line, ""] });
    this.warnings.push(
      `${displayPath} ${
        isSibling ? `begins with "${line}", but has no` : "has no package line or"
      } imports yet.`,
    );
  }

  async #indent(
    source: Document,
    range: LineRange,
    indenting: Omit<Indenting, "inStrings">,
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
    return indentLines(source, range, { ...indenting, inStrings });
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
