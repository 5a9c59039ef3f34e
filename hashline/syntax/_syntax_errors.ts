/**
 * Finds the syntax errors in a tree, and tells new ones from old.
 *
 * @module
 */
import { diffArrays } from "diff";
import type { Node, Tree } from "web-tree-sitter";
import { findOverlooked } from "./_overlooked.ts";

/** A syntax error. */
export interface SyntaxProblem {
  /** The line to look at, counted from 1. */
  readonly line: number;
  /** What is wrong, such as `missing ")"`. */
  readonly message: string;
}

/** A syntax error with the lines that the parser could not place. */
export interface ErrorSpan extends SyntaxProblem {
  readonly endLine: number;
}

/** The nodes that the parser skipped or supplied, in document order. */
export function errorNodes(tree: Tree): Node[] {
  const found: Node[] = [];
  const pending = tree.rootNode.hasError ? [tree.rootNode] : [];
  for (let node = pending.pop(); node; node = pending.pop()) {
    const faulty = node.children.filter((child) => child.hasError);
    // With no faulty child, what is missing is a token that the grammar hides.
    if (node.isError || faulty.length === 0) found.push(node);
    for (const child of faulty.reverse()) pending.push(child);
  }
  return found;
}

/** The syntax errors in `tree`, which was parsed from `text` in the language called `language`. */
export function findErrors(tree: Tree, text: string, language: string): ErrorSpan[] {
  const errors = errorNodes(tree).map((node): ErrorSpan => {
    const line = node.startPosition.row + 1;
    const endLine = node.endPosition.row + 1;
    if (node.isMissing) {
      return { line, endLine, message: `missing ${node.isNamed ? node.type : `"${node.type}"`}` };
    }
    const skipped = text.slice(node.startIndex, node.endIndex);
    const isQuotable = node.isError && line === endLine && skipped.length <= 30 && skipped !== "";
    return { line, endLine, message: isQuotable ? `unexpected \`${skipped}\`` : "invalid syntax" };
  });
  return errors.length > 0 ? errors : findOverlooked(tree, text, language);
}

/** Lines `from` up to `to` of the old text became lines `newFrom` up to `newTo`. */
interface Hunk {
  readonly from: number;
  readonly to: number;
  readonly newFrom: number;
  readonly newTo: number;
}

function findHunks(before: string, after: string): Hunk[] {
  const [old, fresh] = [before.split(/\r?\n/), after.split(/\r?\n/)];
  const changes = diffArrays(old, fresh, { timeout: 100 });
  if (!changes) return [{ from: 1, to: old.length + 1, newFrom: 1, newTo: fresh.length + 1 }];
  const hunks: Hunk[] = [];
  let [to, newTo] = [1, 1];
  for (const { added, removed, count } of changes) {
    const follows = hunks.at(-1)?.to === to && hunks.at(-1)?.newTo === newTo;
    const start = (added || removed) && follows ? hunks.pop()! : { from: to, newFrom: newTo };
    if (!added) to += count;
    if (!removed) newTo += count;
    if (added || removed) hunks.push({ ...start, to, newTo });
  }
  return hunks;
}

/** The errors of `after` that no error of `before` accounts for, one to a line. */
export function introducedErrors(
  before: { text: string; errors: readonly ErrorSpan[] },
  after: { text: string; errors: readonly ErrorSpan[] },
): SyntaxProblem[] {
  const hunks = findHunks(before.text, after.text);
  const carry = (line: number, edge: "first" | "last") => {
    const hunk = hunks.findLast(({ from }) => from <= line);
    if (!hunk) return line;
    if (line >= hunk.to) return line - hunk.to + hunk.newTo;
    return edge === "first" ? hunk.newFrom : hunk.newTo - 1;
  };
  const old = before.errors.map(({ line, endLine, message }) => (
    { line: carry(line, "first"), endLine: carry(endLine, "last"), message }
  ));
  const touchesChange = ({ line, endLine }: ErrorSpan) =>
    hunks.some(({ newFrom, newTo }) => line <= newTo && endLine >= newFrom - 1);

  let fresh = [...after.errors];
  const overlap = (a: ErrorSpan, b: ErrorSpan) => a.line <= b.endLine && b.line <= a.endLine;
  const same = (a: ErrorSpan, b: ErrorSpan) =>
    a.line === b.line && a.endLine === b.endLine && a.message === b.message;
  const unclaimed = new Set(old);
  for (const explains of [same, overlap]) {
    fresh = fresh.filter((error) => {
      for (const other of unclaimed) if (explains(error, other)) return !unclaimed.delete(other);
      return true;
    });
  }
  // Within code that was already unreadable, any change can make the parser recover differently.
  fresh = fresh.filter((error) =>
    touchesChange(error) || !old.some((other) => overlap(error, other))
  );

  // An error around a more exact one says nothing further.
  fresh = fresh.filter((error, at) => {
    const inner = fresh[at + 1];
    return !inner || inner.line >= error.endLine || (touchesChange(error) && !touchesChange(inner));
  });
  // One fault trips the parser again further on, so a change answers only for its nearest errors.
  const blamed = new Set<Hunk | undefined>();
  const causeOf = ({ line }: ErrorSpan) => hunks.findLast((h) => h.newFrom <= line) ?? hunks[0];
  const problems = new Map<number, SyntaxProblem>();
  const last = lastLine(after.text);
  for (const error of [...fresh.filter(touchesChange), ...fresh.filter((e) => !touchesChange(e))]) {
    const { line, endLine, message } = error;
    // The parser may give up on a whole function or file; the fault is where that was changed.
    const changed = hunks.find(({ newFrom, newTo }) => newFrom <= endLine && newTo >= line);
    const cause = changed ?? causeOf(error);
    if (!touchesChange(error) && blamed.has(cause)) continue;
    blamed.add(cause);
    const place = Math.min(Math.max(line, changed?.newFrom ?? line), last);
    if (!problems.has(place)) problems.set(place, { line: place, message });
  }
  return [...problems.values()].sort((a, b) => a.line - b.line);
}

function lastLine(text: string): number {
  return text.trimEnd().split("\n").length;
}
