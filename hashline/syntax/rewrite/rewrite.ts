/**
 * Turns matches into changes of text: it writes them all, parses the result, and proves it. What
 * fails the proof is repaired with parentheses or a semicolon, or else left, and the whole is proved
 * again. Only a text that passed is returned.
 *
 * @module
 */
import { Lines } from "../../text/lines.ts";
import type { Splice } from "../../text/splice.ts";
import type { Quirks } from "../languages/quirks.ts";
import type { Stretch } from "../offsets.ts";
import { ANONYMOUS, type FlatTree } from "../parser/flat_tree.ts";
import type { TreeMatch } from "../pattern/match.ts";
import { blame, type Fault, repair } from "./blame.ts";
import { chooseCut } from "./cut.ts";
import { blameObjections } from "./objections.ts";
import { type Candidate, inOrder, plan } from "./plan.ts";
import { prove } from "./proof.ts";
import { Shape } from "./shape.ts";
import { canRemove, isSeveral } from "./statements.ts";
import type { Template } from "./template.ts";
import { type Attempt, type PlacedReplacement, Writer } from "./writer.ts";

/** A match that a rewrite left as it was. */
export interface LeftMatch {
  /** Its first line, counted from 1. */
  readonly line: number;
  /**
   * - `overlap`: it shares code with a match that was rewritten.
   * - `unmatched`: it holds code or a comment that the pattern does not mention, which the rewrite
   *   would lose or change.
   * - `position`: it is to be removed, or to become several statements, but is not one in a block.
   * - `meaning`: a capture or the code around it would parse differently, even with parentheses.
   * - `syntax`: the rewrite does not parse in its place.
   */
  readonly reason: "overlap" | "unmatched" | "position" | "meaning" | "syntax";
  /** With the reason `syntax`, the start of the line that does not parse. */
  readonly rejected?: string;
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

/** What to rewrite, and the means to prove it. */
export interface RewriteRequest {
  readonly tree: FlatTree;
  readonly matches: readonly TreeMatch[];
  readonly pattern: string;
  readonly template: Template;
  readonly quirks: Quirks;
  /** Parses a text in the language of `tree`. */
  readonly parse: (text: string) => Promise<FlatTree>;
  /** Lists the places in a text that the language refuses, although its grammar may not. */
  readonly findObjections: (text: string) => Promise<Stretch[]>;
}

type Cause = Omit<LeftMatch, "line">;

/**
 * Each proof costs one parse, however many matches there are, and most files need one or two. After
 * these many, all suspects are blamed at once; then none is repaired any more; then all are left.
 */
const PROOFS = { careful: 8, repairing: 20, all: 26 };
/** Characters quoted of a line that does not parse. */
const QUOTED = 200;

/** Rewrites the matches that can be proved, and lists the others. */
export async function rewrite(request: RewriteRequest): Promise<Rewritten> {
  const { tree, pattern, template, quirks } = request;
  const before = new Shape(tree, quirks.transparent);
  const isRemoval = template.text === "";
  const candidates = new Map<TreeMatch, Candidate>();
  const left = new Map<TreeMatch, Cause>();
  for (const match of inOrder(tree, request.matches)) {
    const cut = chooseCut(tree, match, pattern, template);
    if (!cut) left.set(match, { reason: "unmatched" });
    else if (isRemoval && !canRemove(tree, before.parents, match)) {
      left.set(match, { reason: "position" });
    } else candidates.set(match, { match, cut, repairs: { groupedParts: new Set() } });
  }

  /** Why each match first failed. What a repair breaks says nothing of the rewrite. */
  const causes = new Map<TreeMatch, Cause>();
  const explain = explainer(before, template);
  const object = objector(request);
  let isTidy = false;
  for (let proofs = 1;; proofs++) {
    if (proofs > PROOFS.all) {
      for (const match of candidates.keys()) left.set(match, { reason: "meaning" });
      candidates.clear();
    }
    const { outermost, overlapping } = plan(tree, candidates.values());
    const attempt = new Writer(tree, before.parents, isRemoval).write(outermost);
    if (attempt.splices.length > 0) {
      const after = new Shape(await request.parse(attempt.text), quirks.transparent);
      const comparison = { before, after, quirks };
      const findings = prove(before, after, attempt.outermost, quirks);
      let faults = blame(findings, comparison, proofs > PROOFS.careful);
      if (faults.length === 0) faults = await object(after.tree, attempt);
      const seen = new Set<TreeMatch>();
      const lines = new Lines(attempt.text);
      for (const fault of faults) {
        const { match } = fault.verdict.placed.replacement;
        // A match in a capture that is used twice is written, and can be blamed, twice.
        if (seen.has(match)) continue;
        seen.add(match);
        if (!fault.joined && !causes.has(match)) causes.set(match, explain(fault, lines));
        if (proofs <= PROOFS.repairing && repair(fault, comparison)) continue;
        candidates.delete(match);
        left.set(match, causes.get(match) ?? { reason: "meaning" });
      }
      if (faults.length > 0) continue;
    }
    if (!isTidy && proofs <= PROOFS.careful) {
      isTidy = true;
      if (dropInnerGroups(candidates.values())) continue;
    }
    for (const match of overlapping) left.set(match, { reason: "overlap" });
    return summarize(tree, attempt, left);
  }
}

/**
 * Parentheses around a whole replacement can make those around its captures needless, as in
 * `1 / ((a * b) * 2)`. This takes those back; the next proof asks again for any that are needed.
 */
function dropInnerGroups(candidates: Iterable<Candidate>): boolean {
  const doubled = [...candidates]
    .filter(({ repairs }) => repairs.isGrouped && repairs.groupedParts.size > 0);
  for (const { repairs } of doubled) repairs.groupedParts.clear();
  return doubled.length > 0;
}

/** Returns a function that has a stricter judge read a text that the grammar has passed. */
function objector(
  { tree, quirks, findObjections }: RewriteRequest,
): (fresh: FlatTree, attempt: Attempt) => Promise<Fault[]> {
  let before: Shape | undefined;
  return async (fresh, { outermost }) => {
    const objections = await findObjections(fresh.text);
    if (objections.length === 0) return [];
    before ??= new Shape(tree, quirks.transparent, await findObjections(tree.text));
    const after = new Shape(fresh, quirks.transparent, objections);
    return blameObjections({ before, after, quirks }, outermost);
  };
}

/** Returns a function that puts a fault in the caller's terms, given the lines that had it. */
function explainer(before: Shape, template: Template): (fault: Fault, lines: Lines) => Cause {
  const needsRoom = isSeveral(template.text);
  return ({ verdict: { placed, brokenParts }, hasError, objection }, lines) => {
    if (objection) return reject(placed, lines);
    // The pattern `return` matches the keyword in `return x`, and leaves the rest open.
    const isKeyword = before.tree.role(placed.replacement.match.node) === ANONYMOUS;
    if (isKeyword || placed.parts.some(({ part }) => !part.binding)) return { reason: "unmatched" };
    if (needsRoom) return { reason: "position" };
    // An error says that the rewrite is wrong only if no capture and no older error can explain it.
    const isOwnError = hasError && brokenParts.length === 0 && before.tree.errors.length === 0;
    if (!isOwnError || template.text === "") return { reason: "meaning" };
    return reject(placed, lines);
  };
}

function reject(placed: PlacedReplacement, lines: Lines): Cause {
  const line = lines.lineAt(placed.start);
  const start = Math.max(lines.start(line), placed.start - QUOTED / 2);
  const rejected = lines.text.slice(start, Math.min(lines.end(line), start + QUOTED)).trim();
  return { reason: "syntax", rejected };
}

function summarize(tree: FlatTree, attempt: Attempt, left: Map<TreeMatch, Cause>): Rewritten {
  // A match in a capture that the rewrite drops is not written, and does not count.
  const written = new Set<TreeMatch>();
  const collect = ({ replacement, parts }: PlacedReplacement) => {
    written.add(replacement.match);
    for (const { inner } of parts) inner.forEach(collect);
  };
  attempt.outermost.forEach(collect);
  const lines = new Lines(tree.text);
  return {
    text: attempt.text,
    splices: attempt.splices,
    count: written.size,
    left: [...left].sort(([a], [b]) => a.start - b.start)
      .map(([{ start }, cause]) => ({ line: lines.lineAt(start), ...cause })),
  };
}
