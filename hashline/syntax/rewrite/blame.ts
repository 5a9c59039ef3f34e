/**
 * Works out which replacements spoiled a proof, and what to try for each.
 *
 * @module
 */
import type { Quirks } from "../languages/quirks.ts";
import { type Findings, isBroken, type Verdict } from "./proof.ts";
import { countWhile, NONE, type Shape, type Span } from "./shape.ts";
import { isContainer } from "./statements.ts";

/** A replacement that must be repaired, or else left. */
export interface Fault {
  readonly verdict: Verdict;
  /** The edge at which it ran into the statement next to it, if it did. */
  readonly joined?: "start" | "end";
  /** Whether a new syntax error is laid to it. */
  readonly hasError?: boolean;
  /** Set if only a stricter judge than the grammar found that error. */
  readonly objection?: "mendable" | "final";
}

/** The two trees of a proof, and their language. */
export interface Comparison {
  readonly before: Shape;
  readonly after: Shape;
  readonly quirks: Quirks;
}

/**
 * The replacements to blame for `findings`; none if the text is proved. One fault can upset its
 * neighbours, so only those with the most direct evidence against them are named. The others get
 * their turn in the next proof.
 *
 * @param isHasty Whether to blame all suspects in a stretch that does not parse, not just the first.
 */
export function blame(findings: Findings, comparison: Comparison, isHasty: boolean): Fault[] {
  const { verdicts, changed, errors } = findings;
  const joined = findJoined(verdicts, comparison);
  if (joined.length > 0) return joined;

  const nearest = nearestTo(verdicts);
  if (errors.length > 0) {
    const suspects = new Set(errors.flatMap((error) => {
      const near = nearest(error);
      const guilty = [near.filter(isBroken), near.filter(({ isMoved }) => isMoved), near]
        .find((each) => each.length > 0)!;
      return isHasty ? guilty : guilty.slice(0, 1);
    }));
    return [...suspects].map((verdict) => ({ verdict, hasError: true }));
  }

  let guilty = verdicts.filter(isBroken);
  if (guilty.length === 0) guilty = verdicts.filter(({ isMoved }) => isMoved);
  if (guilty.length === 0) guilty = [...new Set(innermost(changed).flatMap(nearest))];
  return guilty.map((verdict) => ({ verdict }));
}

/** The spans that hold no other. */
function innermost(spans: readonly Span[]): Span[] {
  const sorted = spans.toSorted((a, b) => a.start - b.start || b.end - a.end);
  return sorted.filter(({ end }, at) => at + 1 === sorted.length || sorted[at + 1].end > end);
}

/** Returns a function from a span to the replacements in or at it, or else to the closest one. */
export function nearestTo(verdicts: readonly Verdict[]): (span: Span) => Verdict[] {
  const sorted = verdicts.toSorted((a, b) => a.fresh.start - b.fresh.start);
  /** For each, the one up to it that reaches furthest. */
  const furthest: Verdict[] = [];
  for (const verdict of sorted) {
    const last = furthest.at(-1);
    furthest.push(last && last.fresh.end > verdict.fresh.end ? last : verdict);
  }
  return ({ start, end }) => {
    const from = countWhile(sorted.length, (at) => sorted[at].fresh.start < start);
    const to = countWhile(sorted.length, (at) => sorted[at].fresh.start <= end);
    const previous = sorted[from - 1]?.fresh.end >= start ? sorted[from - 1] : furthest[from - 1];
    const touching = sorted.slice(from, to);
    if (previous?.fresh.end >= start) touching.unshift(previous);
    if (touching.length > 0) return touching;
    const next = sorted[to];
    const isNextCloser = !previous || (next && next.fresh.start - end < start - previous.fresh.end);
    return [isNextCloser ? next : previous];
  };
}

/** The replacements at whose edge two statements became one, for want of a semicolon. */
function findJoined(
  verdicts: readonly Verdict[],
  { before, after, quirks }: Comparison,
): Fault[] {
  const { continuesStatement } = quirks;
  if (!continuesStatement) return [];
  const isBoundary = (shape: Shape, position: number) => {
    const joining = shape.joining(position);
    return joining !== NONE && isContainer(shape.tree, joining);
  };
  // Two neighbours share an edge, and one semicolon serves both.
  const faults = new Map<number, Fault>();
  for (const verdict of verdicts) {
    const { hasSemicolonBefore, hasSemicolonAfter } = verdict.placed.replacement.repairs;
    for (const edge of ["start", "end"] as const) {
      const position = verdict.fresh[edge];
      if (edge === "start" ? hasSemicolonBefore : hasSemicolonAfter) continue;
      if (!isBoundary(before, verdict.old[edge]) || isBoundary(after, position)) continue;
      const { previous, gap, next } = after.around(position);
      if (continuesStatement.test(next) && previous !== "{" && !gap.trimStart().startsWith(";")) {
        faults.set(position, { verdict, joined: edge });
      }
    }
  }
  return [...faults.values()];
}

/**
 * Adds to a replacement's repairs the next one that may mend `fault`.
 *
 * @returns Whether there was one left to try.
 */
export function repair(
  { verdict, joined, hasError, objection }: Fault,
  { before, after }: Comparison,
): boolean {
  const { placed, brokenParts } = verdict;
  const { match, repairs } = placed.replacement;
  if (objection === "final") return false;
  if (joined) {
    repairs[joined === "start" ? "hasSemicolonBefore" : "hasSemicolonAfter"] = true;
    return true;
  }
  const isEmpty = verdict.fresh.start === verdict.fresh.end;
  if (isEmpty || brokenParts.some((index) => !placed.parts[index].part.binding)) return false;

  // Parentheses around several arguments would make one value of them.
  const isSeveral = (index: number) => {
    const { part } = placed.parts[index];
    const isVariadic = part.binding?.goal.type === "hole" && part.binding.goal.dollars === 3;
    const span = before.spanOf(part);
    return isVariadic && (before.siblingsAt(span).length > 1 || span.start === span.end);
  };
  const ungrouped = brokenParts.find((index) =>
    !repairs.groupedParts.has(index) && !isSeveral(index)
  );
  if (ungrouped !== undefined) {
    repairs.groupedParts.add(ungrouped);
    return true;
  }
  const lostSemicolon = before.tree.text[match.end - 1] === ";" &&
    !/[;}]/.test(after.tree.text[placed.end - 1]);
  if (lostSemicolon && !repairs.hasSemicolonAfter) {
    repairs.hasSemicolonAfter = true;
    return true;
  }
  const [only] = placed.parts;
  const isList = only?.start === placed.start && only.end === placed.end && isSeveral(0);
  if (isList) return false;
  if (!repairs.isGrouped) {
    repairs.isGrouped = true;
    return true;
  }
  // Amid an error, the capture that caused it can look intact, as `infer T` does in `infer T[]`.
  if (!hasError || repairs.groupedParts.size > 0) return false;
  repairs.isGrouped = false;
  placed.parts.forEach(({ part }, index) => {
    const isCompound = part.binding && part.past > part.first + 1;
    if (isCompound && !isSeveral(index)) repairs.groupedParts.add(index);
  });
  return repairs.groupedParts.size > 0;
}
