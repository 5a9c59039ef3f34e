/**
 * Turns matches into changes of text.
 *
 * @module
 */
import { indentUnit } from "../../text/indentation.ts";
import { type Splice, spliceText } from "../../text/splice.ts";
import { SyntaxFailure } from "../failure.ts";
import { beginsLine, blanksAt, endsLine, lineFinder, lineStart } from "../offsets.ts";
import { COMMENT, type FlatTree, NAMED } from "../parser/flat_tree.ts";
import type { Binding, TreeMatch } from "../pattern/match.ts";
import { chooseCut, type Cut, endsInLineComment, isEmptyVariadic } from "./cut.ts";
import { Grouping } from "./precedence.ts";
import { hasRoom, isSeveral, statementOf } from "./statements.ts";
import {
  dropReference,
  isInString,
  parseTemplate,
  REFERENCE,
  restep,
  spreadReference,
  type Template,
} from "./template.ts";

/** A match that a rewrite left as it was. */
export interface LeftMatch {
  /** Its first line, counted from 1. */
  readonly line: number;
  /**
   * `overlap`: it shares code with a match that was rewritten. `unmatched`: it holds code or a
   * comment that the pattern does not mention, which the rewrite would lose. `position`: it is to
   * be removed, or to become several statements, but is not one in a block.
   */
  readonly reason: "overlap" | "unmatched" | "position";
}

/** What a rewrite does to one text. */
export interface Rewritten {
  /** The new text. */
  readonly text: string;
  /** The changes that lead to it, in order, none touching another. */
  readonly splices: readonly Splice[];
  /** How many matches were rewritten. */
  readonly count: number;
  /** The matches that were not. */
  readonly left: readonly LeftMatch[];
}

/** How deep matches may lie within one another. */
const NESTING_LIMIT = 500;

/** A match to rewrite, with those that lie in its metavariables. */
interface Replacement {
  readonly match: TreeMatch;
  readonly cut: Cut;
  readonly start: number;
  readonly end: number;
  readonly inner: Replacement[];
}

/** Gives a line's new indentation, when the code around it has moved. */
type Shift = (indent: string) => string;

/** Rewrites `matches`, which `pattern` found in `tree`. */
export function rewrite(
  tree: FlatTree,
  matches: readonly TreeMatch[],
  pattern: string,
  template: Template,
): Rewritten {
  const roots: Replacement[] = [];
  const open: Replacement[] = [];
  const left: LeftMatch[] = [];
  const lineAt = lineFinder(tree.text);
  const isRemoval = template.text === "";
  const needsRoom = isRemoval || isSeveral(template.text);
  const parents = tree.parents();
  const grouping = new Grouping(tree, matches, pattern, template.text);
  const spans = matches
    .map((match) => ({ match, start: match.bindings[0].start, end: match.bindings.at(-1)!.end }))
    .sort((a, b) => a.start - b.start || b.end - a.end);
  for (const { match, start, end } of spans) {
    while (open.length > 0 && open.at(-1)!.end <= start) open.pop();
    const outer = open.at(-1);
    const fits = !outer ||
      outer.match.bindings.some((binding) =>
        binding.goal.type === "hole" && binding.start <= start && end <= binding.end
      );
    const isCaptured = outer?.match.bindings.some((it) => it.start === start && it.end === end);
    const grouped = grouping.fit(match, isCaptured ? undefined : parents[match.node]);
    const own = grouped === template.text ? template : parseTemplate(pattern, grouped);
    const cut = fits && chooseCut(tree, match, pattern, own);
    if (!cut) {
      left.push({ line: lineAt(match.start), reason: fits ? "unmatched" : "overlap" });
      continue;
    }
    if (needsRoom && !hasRoom(tree, parents, match, isRemoval)) {
      left.push({ line: lineAt(match.start), reason: "position" });
      continue;
    }
    const replacement = { match, cut, start, end, inner: [] };
    (outer?.inner ?? roots).push(replacement);
    open.push(replacement);
    if (open.length > NESTING_LIMIT) {
      throw new SyntaxFailure(
        "E_TOO_MANY",
        `Matches lie over ${NESTING_LIMIT} deep in one another at line ${lineAt(start)}. ` +
          "Make the pattern more specific.",
      );
    }
  }
  const writer = new Writer(tree, parents, template);
  const splices: Splice[] = [];
  for (const splice of writer.splices(roots, (indent) => indent)) {
    const previous = splices.at(-1);
    if (previous && previous.end >= splice.start) {
      splices[splices.length - 1] = {
        ...previous,
        end: splice.end,
        text: previous.text + splice.text,
      };
    } else splices.push(splice);
  }
  const changes = splices.filter(({ start, end, text }) => tree.text.slice(start, end) !== text);
  return {
    text: spliceText(tree.text, changes),
    splices: changes,
    count: writer.written.size,
    left,
  };
}

class Writer {
  /** The replacements that reached the result: not those in a capture that the rewrite drops. */
  readonly written = new Set<Replacement>();
  readonly #tree: FlatTree;
  readonly #template: Template;
  readonly #unit: string | undefined;
  readonly #parents: Uint32Array;
  #inString?: Uint8Array;
  readonly #remaining = new Map<number, number>();

  constructor(tree: FlatTree, parents: Uint32Array, template: Template) {
    this.#tree = tree;
    this.#parents = parents;
    this.#template = template;
    this.#unit = indentUnit(tree.text);
  }

  /** The changes for `replacements` and those within them, in order. */
  splices(replacements: readonly Replacement[], shift: Shift, into: Splice[] = []): Splice[] {
    for (const replacement of replacements) {
      const { cut, inner } = replacement;
      this.written.add(replacement);
      this.splices(inner.filter(({ end }) => end <= cut.start), shift, into);
      into.push(
        this.#template.text === "" ? this.#remove(replacement) : this.#replace(replacement, shift),
      );
      this.splices(inner.filter(({ start }) => start >= cut.end), shift, into);
    }
    return into;
  }

  #replace(replacement: Replacement, shift: Shift): Splice {
    const { text: source } = this.#tree;
    const { start, end } = replacement.cut;
    const captures = new Map<string, Binding>();
    let middle = replacement.cut.middle.includes("\n")
      ? restep(replacement.cut.middle, this.#unit)
      : replacement.cut.middle;
    for (const binding of replacement.match.bindings) {
      const { goal } = binding;
      if (goal.type !== "hole" || goal.name === "" || captures.has(goal.name)) continue;
      captures.set(goal.name, binding);
      if (isEmptyVariadic(binding)) middle = dropReference(middle, goal.name);
      else if (goal.dollars === 3 && beginsLine(source, binding.start) && this.#isTall(binding)) {
        const comma = source[binding.end] === "," ? "," : "";
        middle = spreadReference(middle, goal.name, this.#unit ?? "  ", comma);
      }
    }

    // Looking for the line's edges is slow in minified code, so it waits until it is needed.
    const indentAt = (offset: number) => blanksAt(source, lineStart(source, offset));
    const newline = (indent: string) => {
      const lineEnd = source.indexOf("\n", start);
      const at = lineEnd === -1 ? source.lastIndexOf("\n") : lineEnd;
      return (source[at - 1] === "\r" ? "\r\n" : "\n") + indent;
    };
    let text = "";
    let indent: string | undefined;
    let copied = 0;
    const writeUpTo = (to: number) => {
      text += middle.slice(copied, to).replace(/\n([ \t]*)(?=(\n?))/g, (_, own, blank, at) => {
        if (blank || isInString(middle, copied + at)) return newline(blank ? "" : own);
        return newline(indent = shift(indentAt(replacement.match.start)) + own);
      });
    };
    for (const { 0: reference, 1: name, index } of middle.matchAll(REFERENCE)) {
      const capture = captures.get(name);
      if (!capture) continue;
      writeUpTo(index);
      copied = index + reference.length;
      const landing = indent;
      let shifts: [string, string] | undefined;
      text += this.#copy(capture, replacement.inner, (own) => {
        const [from, to] = shifts ??= [
          indentAt(this.#firstCode(capture)),
          landing ?? shift(indentAt(start)),
        ];
        return own.startsWith(from) ? to + own.slice(from.length) : shift(own);
      });
      const goesOn = copied < middle.length ? middle[copied] !== "\n" : !endsLine(source, end);
      if (goesOn && endsInLineComment(this.#tree, capture)) {
        text += newline(indent ?? shift(indentAt(start)));
      }
    }
    writeUpTo(middle.length);
    // The code's own semicolon lies outside a pattern that has none.
    if (middle.endsWith(";") && source[end] === ";" && end === replacement.end) {
      text = text.slice(0, -1);
    }
    return { start, end, text };
  }

  /** Where a capture starts, past any comment that trails the line before it. */
  #firstCode({ first, past, start }: Binding): number {
    const tree = this.#tree;
    const trails = tree.role(first) === COMMENT && !beginsLine(tree.text, start);
    return trails && tree.next[first] < past ? tree.starts[tree.next[first]] : start;
  }

  #isTall({ start, end }: Binding): boolean {
    return this.#tree.text.slice(start, end).includes("\n") || endsLine(this.#tree.text, end);
  }

  /** A capture's text, with the matches in it rewritten and its lines shifted. */
  #copy({ start, end }: Binding, replacements: readonly Replacement[], shift: Shift): string {
    const shifted = (from: number, to: number) =>
      this.#tree.text.slice(from, to).replace(
        /\n([ \t]*)(?![ \t\r\n])/g,
        (whole, own: string, at: number) => this.#isInString(from + at) ? whole : `\n${shift(own)}`,
      );
    const within = replacements.filter((replacement) =>
      start <= replacement.start && replacement.end <= end
    );
    let text = "";
    let at = start;
    for (const splice of this.splices(within, shift)) {
      text += shifted(at, Math.max(at, splice.start)) + splice.text;
      at = Math.min(splice.end, end);
    }
    return text + shifted(at, end);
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

  /** Removes a match; if it is a statement, with its semicolon and the lines it had to itself. */
  #remove({ match, cut }: Replacement): Splice {
    const tree = this.#tree;
    const { text } = tree;
    const parents = this.#parents;
    let { start, end } = cut;
    const { node, isListed } = statementOf(tree, parents, match);
    // A semicolon on a later line is there to guard the statement that it starts.
    const rest = text.slice(end, tree.trimmedEnd(node));
    if (tree.starts[node] === start && !rest.includes("\n")) end += rest.length;
    if (!isListed) return { start, end, text: ";" };
    if (this.#empties(parents[node])) return { start, end, text: "pass" };
    if (beginsLine(text, start) && endsLine(text, end)) {
      const lineEnd = text.indexOf("\n", end);
      start = lineStart(text, start);
      end = lineEnd === -1 ? text.length : lineEnd + 1;
      if (lineEnd === -1) start = Math.max(0, start - (text[start - 2] === "\r" ? 2 : 1));
    } else if (endsLine(text, end)) {
      while (text[start - 1] === " " || text[start - 1] === "\t") start--;
    } else end += blanksAt(text, end).length;
    return { start, end, text: "" };
  }
}
