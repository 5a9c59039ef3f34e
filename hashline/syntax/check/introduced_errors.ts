/**
 * Tells the syntax errors that a change introduced from those that were there before.
 *
 * @module
 */
import { diffArrays } from "diff";
import type { ErrorSpan, SyntaxProblem } from "./find_errors.ts";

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
