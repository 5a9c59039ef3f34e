/**
 * Decides which matches can be rewritten together, and how they lie in one another.
 *
 * @module
 */
import { SyntaxFailure } from "../failure.ts";
import { lineFinder } from "../offsets.ts";
import { type FlatTree, NAMED } from "../parser/flat_tree.ts";
import type { Binding, TreeMatch } from "../pattern/match.ts";
import type { Cut } from "./cut.ts";

/** How deep matches may lie within one another. */
const NESTING_LIMIT = 500;

/** Code in a match that the pattern does not spell out: a capture, or what it leaves open. */
export interface Part {
  /** The nodes `first` up to, but without, `past`. */
  readonly first: number;
  readonly past: number;
  readonly start: number;
  readonly end: number;
  /** Absent for code that the pattern does not mention, as the body of a `class $A`. */
  readonly binding?: Binding;
  /** The matches in it. */
  readonly inner: Replacement[];
}

/** What a replacement needs beyond the rewrite's own text, to keep the code's meaning. */
export interface Repairs {
  /** Which of its parts get parentheses, numbered in the order in which they are written. */
  readonly groupedParts: Set<number>;
  /** Whether it gets parentheses as a whole. */
  isGrouped?: boolean;
  hasSemicolonBefore?: boolean;
  hasSemicolonAfter?: boolean;
}

/** A match that may be rewritten. */
export interface Candidate {
  readonly match: TreeMatch;
  readonly cut: Cut;
  readonly repairs: Repairs;
}

/** A match that is to be rewritten. */
export interface Replacement extends Candidate {
  readonly parts: readonly Part[];
}

/**
 * Sorts matches in the order of the text, outer ones first.
 *
 * @throws {SyntaxFailure} `E_TOO_MANY` if they lie too deep. Each level costs a pass over its text.
 */
export function inOrder(tree: FlatTree, matches: readonly TreeMatch[]): TreeMatch[] {
  const sorted = matches.toSorted((a, b) => a.start - b.start || b.end - a.end);
  const openEnds: number[] = [];
  for (const { start, end } of sorted) {
    while (openEnds.length > 0 && openEnds.at(-1)! <= start) openEnds.pop();
    // A sequence of statements may run on past the one that it starts in.
    if (end <= (openEnds.at(-1) ?? end)) openEnds.push(end);
    if (openEnds.length <= NESTING_LIMIT) continue;
    throw new SyntaxFailure(
      "E_TOO_MANY",
      `Matches lie over ${NESTING_LIMIT} deep in one another at line ` +
        `${lineFinder(tree.text)(start)}. Make the pattern more specific.`,
    );
  }
  return sorted;
}

/**
 * Puts each candidate into the part of another that holds it. One that shares code with an earlier
 * one in any other way overlaps it.
 *
 * @param candidates In the order of the text, outer ones first.
 */
export function plan(
  tree: FlatTree,
  candidates: Iterable<Candidate>,
): { outermost: Replacement[]; overlapping: TreeMatch[] } {
  const outermost: Replacement[] = [];
  const overlapping: TreeMatch[] = [];
  const open: Replacement[] = [];
  for (const candidate of candidates) {
    const { start, end } = candidate.match;
    while (open.length > 0 && open.at(-1)!.match.end <= start) open.pop();
    const outer = open.at(-1);
    const siblings = outer
      ? outer.parts.find((part) => part.start <= start && end <= part.end)?.inner
      : outermost;
    if (!siblings) {
      overlapping.push(candidate.match);
      continue;
    }
    const replacement = { ...candidate, parts: partsOf(tree, candidate.match) };
    siblings.push(replacement);
    open.push(replacement);
  }
  return { outermost, overlapping };
}

function partsOf(tree: FlatTree, match: TreeMatch): Part[] {
  const parts: Part[] = [];
  let node = match.node;
  const addUnmentioned = (limit: number) => {
    while (node < limit) {
      const [first, past] = [node, tree.next[node]];
      const isWhole = past <= limit;
      node = isWhole ? past : first + 1;
      if (!isWhole || tree.role(first) !== NAMED) continue;
      parts.push({
        first,
        past,
        start: tree.starts[first],
        end: tree.trimmedEnd(first),
        inner: [],
      });
    }
  };
  for (const binding of match.bindings) {
    const { goal, first, past, start, end } = binding;
    if (first === past) continue;
    addUnmentioned(first);
    if (goal.type === "hole") parts.push({ first, past, start, end, binding, inner: [] });
    node = past;
  }
  addUnmentioned(match.past);
  return parts;
}
