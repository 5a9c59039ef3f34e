/**
 * Writes the rewritten text, and notes where each replacement and capture lands in it.
 *
 * @module
 */
import { indentUnit } from "../../text/indentation.ts";
import { Lines } from "../../text/lines.ts";
import type { Splice } from "../../text/splice.ts";
import { SyntaxFailure } from "../failure.ts";
import { beginsLine, blanksAt, endsLine } from "../offsets.ts";
import { COMMENT, type FlatTree, NAMED } from "../parser/flat_tree.ts";
import { endsInLineComment, isEmptyVariadic } from "./cut.ts";
import type { Part, Replacement } from "./plan.ts";
import { statementOf } from "./statements.ts";
import { dropReference, REFERENCE, restep, spreadReference, stringTester } from "./template.ts";

/** Where a replacement stands in the new text, with any parentheses that it was given. */
export interface PlacedReplacement {
  readonly replacement: Replacement;
  readonly start: number;
  readonly end: number;
  /** Its parts as they were written. A capture that is used twice is here twice. */
  readonly parts: readonly PlacedPart[];
}

/** Where a part stands in the new text, without any parentheses that it was given. */
export interface PlacedPart {
  readonly part: Part;
  readonly start: number;
  readonly end: number;
  readonly inner: readonly PlacedReplacement[];
}

/** A rewritten text that is yet to be proved. */
export interface Attempt {
  readonly text: string;
  /** The changes that lead to it, in order, none touching another. */
  readonly splices: readonly Splice[];
  readonly outermost: readonly PlacedReplacement[];
}

/** Gives a line's new indentation, when the code around it has moved. */
type Shift = (indent: string) => string;

/** The characters that a rewrite may add. Using a capture twice doubles them with each nesting. */
const GROWTH_LIMIT = 4_000_000;

/** Writes one attempt at a rewrite. */
export class Writer {
  readonly #tree: FlatTree;
  readonly #lines: Lines;
  readonly #parents: Uint32Array;
  readonly #isRemoval: boolean;
  readonly #unit: string | undefined;
  #inString?: Uint8Array;
  /** How many statements each Python block still has. */
  readonly #remaining = new Map<number, number>();

  #text = "";
  /** The stretches of the old text that stay where they are, and their offsets in the new one. */
  readonly #kept: { start: number; end: number; landing: number }[] = [];

  constructor(tree: FlatTree, parents: Uint32Array, isRemoval: boolean) {
    this.#tree = tree;
    this.#lines = new Lines(tree.text);
    this.#parents = parents;
    this.#isRemoval = isRemoval;
    this.#unit = indentUnit(tree.text);
  }

  /** @throws {SyntaxFailure} `E_TOO_LARGE` if the text grows beyond all reason. */
  write(replacements: readonly Replacement[]): Attempt {
    const source = this.#tree.text;
    const outermost = this.#copyWith(replacements, 0, source.length);
    const text = this.#text;
    const splices: Splice[] = [];
    let [start, written] = [0, 0];
    const last = { start: source.length, end: source.length, landing: text.length };
    for (const kept of [...this.#kept, last]) {
      const splice = { start, end: kept.start, text: text.slice(written, kept.landing) };
      if (splice.text !== source.slice(start, kept.start)) splices.push(splice);
      start = kept.end;
      written = kept.landing + kept.end - kept.start;
    }
    return { text, splices, outermost };
  }

  #add(text: string): void {
    this.#text += text;
    if (this.#text.length <= this.#tree.text.length + GROWTH_LIMIT) return;
    throw new SyntaxFailure(
      "E_TOO_LARGE",
      `The rewrite would add over ${GROWTH_LIMIT} characters to one file. ` +
        "Use each metavariable once, or make the pattern more specific.",
    );
  }

  /** Copies old text. It has a `shift` if, and only if, it is being moved. */
  #copy(start: number, end: number, shift?: Shift): void {
    if (start >= end) return;
    const code = this.#tree.text.slice(start, end);
    if (!shift) this.#kept.push({ start, end, landing: this.#text.length });
    const reindent = (whole: string, own: string, at: number) =>
      this.#isInString(start + at) ? whole : `\n${shift!(own)}`;
    this.#add(shift ? code.replace(/\n([ \t]*)(?![ \t\r\n])/g, reindent) : code);
  }

  /** Copies old text, with the `replacements` in it. */
  #copyWith(
    replacements: readonly Replacement[],
    start: number,
    end: number,
    shift?: Shift,
  ): PlacedReplacement[] {
    let copied = start;
    const placed = replacements.map((replacement) => {
      const removal = this.#isRemoval ? this.#removal(replacement) : undefined;
      const range = removal ?? replacement.match;
      this.#copy(copied, range.start, shift);
      copied = Math.min(range.end, end);
      if (!removal) return this.#replace(replacement, shift);
      this.#add(removal.text);
      const { length } = this.#text;
      return { replacement, start: length - removal.text.length, end: length, parts: [] };
    });
    this.#copy(copied, end, shift);
    return placed;
  }

  #replace(replacement: Replacement, shift?: Shift): PlacedReplacement {
    const { match, cut, repairs } = replacement;
    const parts: PlacedPart[] = [];
    const place = (part: Part, partShift?: Shift) => {
      const isGrouped = repairs.groupedParts.has(parts.length);
      if (isGrouped) this.#add("(");
      const start = this.#text.length;
      const inner = this.#copyWith(part.inner, part.start, part.end, partShift);
      parts.push({ part, start, end: this.#text.length, inner });
      if (isGrouped) this.#add(")");
    };
    const keep = (start: number, end: number) => {
      for (const part of replacement.parts) {
        if (part.start < start || part.end > end) continue;
        this.#copy(start, part.start, shift);
        place(part, shift);
        start = part.end;
      }
      this.#copy(start, end, shift);
    };

    if (repairs.hasSemicolonBefore) this.#add(";");
    const start = this.#text.length;
    if (repairs.isGrouped) this.#add("(");
    // In `{ User }` the name is the key too, and the key must stay.
    if (this.#isShorthand(replacement)) this.#add(`${this.#tree.textOf(match.node)}: `);
    keep(match.start, cut.start);
    this.#writeMiddle(replacement, place, shift ?? ((indent) => indent));
    keep(cut.end, match.end);
    if (repairs.isGrouped) this.#add(")");
    const end = this.#text.length;
    if (repairs.hasSemicolonAfter) this.#add(";");
    return { replacement, start, end, parts };
  }

  #isShorthand({ match: { node, bindings }, cut }: Replacement): boolean {
    const tree = this.#tree;
    if (bindings.length > 1 || bindings[0].goal.type === "hole" || cut.middle === "") return false;
    return [node, this.#parents[node]].some((each) => tree.kind(each).startsWith("shorthand_"));
  }

  /** Writes the part of the rewrite that takes the place of the cut, at the code's indentation. */
  #writeMiddle(
    replacement: Replacement,
    place: (part: Part, shift: Shift) => void,
    shift: Shift,
  ): void {
    const { match, cut } = replacement;
    const middle = this.#middleOf(replacement);
    const isInString = stringTester(middle);
    const newline = this.#lines.ending(this.#lines.lineAt(cut.start));
    /** The indentation of the line that is being written, once that is not the first. */
    let indent: string | undefined;
    let copied = 0;
    const writeUpTo = (to: number) => {
      const lineBreak = (_: string, own: string, blank: string, at: number) => {
        if (blank) return newline;
        if (isInString(copied + at)) return newline + own;
        indent = shift(this.#indentAt(match.start)) + own;
        return newline + indent;
      };
      this.#add(middle.slice(copied, to).replace(/\n([ \t]*)(?=(\n?))/g, lineBreak));
    };
    for (const { 0: reference, 1: name, index } of middle.matchAll(REFERENCE)) {
      const part = replacement.parts.find(({ binding }) =>
        binding?.goal.type === "hole" && binding.goal.name === name
      );
      if (!part) continue;
      writeUpTo(index);
      copied = index + reference.length;
      const from = this.#indentAt(this.#firstCode(part));
      const to = indent ?? shift(this.#indentAt(cut.start));
      place(part, (own) => own.startsWith(from) ? to + own.slice(from.length) : shift(own));
      const goesOn = copied < middle.length
        ? middle[copied] !== "\n"
        : replacement.repairs.isGrouped || !endsLine(this.#tree.text, cut.end);
      if (goesOn && endsInLineComment(this.#tree, part)) this.#add(newline + to);
    }
    writeUpTo(middle.length);
  }

  /** The middle of the cut, fitted to the file's indentation and to what each `$$$` captured. */
  #middleOf({ match, cut }: Replacement): string {
    const source = this.#tree.text;
    let middle = cut.middle.includes("\n") ? restep(cut.middle, this.#unit) : cut.middle;
    const seen = new Set([""]);
    for (const binding of match.bindings) {
      const { goal, start, end } = binding;
      if (goal.type !== "hole" || goal.dollars < 3 || seen.has(goal.name)) continue;
      seen.add(goal.name);
      const isTall = this.#lines.lineAt(start) < this.#lines.lineAt(end) || endsLine(source, end);
      if (isEmptyVariadic(binding)) middle = dropReference(middle, goal.name);
      else if (isTall && beginsLine(source, start)) {
        const comma = source[end] === "," ? "," : "";
        middle = spreadReference(middle, goal.name, this.#unit ?? "  ", comma);
      }
    }
    // The code's own semicolon lies outside a pattern that has none.
    const isTerminated = source[cut.end] === ";" && cut.end === match.bindings.at(-1)!.end;
    return isTerminated && middle.endsWith(";") ? middle.slice(0, -1) : middle;
  }

  #lineStart(offset: number): number {
    return this.#lines.start(this.#lines.lineAt(offset));
  }

  #indentAt(offset: number): string {
    return blanksAt(this.#tree.text, this.#lineStart(offset));
  }

  /** Where a capture starts, past any comment that trails the line before it. */
  #firstCode({ first, past, start }: Part): number {
    const tree = this.#tree;
    const trails = tree.role(first) === COMMENT && !beginsLine(tree.text, start);
    return trails && tree.next[first] < past ? tree.starts[tree.next[first]] : start;
  }

  /** Whether the line break at `offset` is part of a string, whose value indenting would change. */
  #isInString(offset: number): boolean {
    const tree = this.#tree;
    if (!this.#inString) {
      this.#inString = new Uint8Array(tree.text.length);
      for (let node = 0; node < tree.size; node++) {
        if (!tree.isVerbatim(node)) continue;
        // The break before a heredoc's first line lies outside its node.
        const lead = /doc/.test(tree.kind(node)) ? 1 : 0;
        this.#inString.fill(1, Math.max(0, tree.starts[node] - lead), tree.ends[node]);
        node = tree.next[node] - 1;
      }
    }
    return this.#inString[offset] === 1;
  }

  /** Notes that a child of `block` goes, and says whether Python would be left without a body. */
  #empties(block: number): boolean {
    const tree = this.#tree;
    if (tree.kind(block) !== "block" || !tree.vocabulary.kinds.includes("pass_statement")) {
      return false;
    }
    const remaining = this.#remaining.get(block) ??
      tree.children(block).filter((child) => tree.role(child) === NAMED).length;
    this.#remaining.set(block, remaining - 1);
    return remaining === 1;
  }

  /** What to take out for a statement: with it go its semicolon and the lines it had to itself. */
  #removal({ match, cut, repairs }: Replacement): Splice {
    const tree = this.#tree;
    const { text } = tree;
    let { start, end } = cut;
    const { node, isListed } = statementOf(tree, this.#parents, match);
    // A semicolon on a later line is there to guard the statement that it starts.
    const semicolon = end + blanksAt(text, end).length;
    const hasSemicolon = tree.starts[node] === start && text[semicolon] === ";";
    if (hasSemicolon && semicolon < tree.ends[node]) end = semicolon + 1;
    if (!isListed) return { start, end, text: ";" };
    if (this.#empties(this.#parents[node])) return { start, end, text: "pass" };
    // In Python and Bash it stands between two statements, unless it is the `;;` that ends a case.
    const isSeparator = text[end - 1] !== ";" && !/[;&]/.test(text[semicolon + 1] ?? "");
    if (hasSemicolon && isSeparator) end = semicolon + 1;
    if (repairs.hasSemicolonBefore || repairs.hasSemicolonAfter) {
      while (text.charCodeAt(end) <= 32) end++;
      return { start, end, text: ";" };
    }
    if (beginsLine(text, start) && endsLine(text, end)) {
      const lineEnd = text.indexOf("\n", end);
      start = this.#lineStart(start);
      end = lineEnd === -1 ? text.length : lineEnd + 1;
      if (lineEnd === -1) start = Math.max(0, start - (text[start - 2] === "\r" ? 2 : 1));
    } else if (endsLine(text, end)) {
      while (text[start - 1] === " " || text[start - 1] === "\t") start--;
    } else end += blanksAt(text, end).length;
    return { start, end, text: "" };
  }
}
