/**
 * Tells the syntax errors that a change introduced from those that were there before.
 *
 * @module
 */
import type { Hunk } from "../../results.ts";
import { diffLines } from "../../text/diff.ts";
import type { ErrorSpan, SyntaxProblem } from "../readers/reader.ts";

/** A version of a file, with all its syntax errors. */
export interface CheckedText {
  readonly text: string;
  readonly errors: readonly ErrorSpan[];
  /** What the grammar objects to in a text that is valid. */
  readonly dismissed?: readonly ErrorSpan[];
}

/** What a check made of a change. */
export interface Verdict {
  /** The errors that the change introduced. */
  readonly problems: SyntaxProblem[];
  /** Why the text, or a part of it, could not be checked, such as `a template`. */
  readonly unchecked?: string;
}

/** Compares two versions' errors. */
export function judgeChange(before: CheckedText, after: CheckedText): Verdict {
  const problems = introducedErrors(before, after);
  const stop = after.errors.find(({ stopsParser }) => stopsParser);
  if (problems.length > 0 || !stop) return { problems };
  return { problems, unchecked: `past an older error on line ${stop.line}` };
}

/** The errors of `after` that no error of `before` accounts for, one to a line. */
function introducedErrors(before: CheckedText, after: CheckedText): SyntaxProblem[] {
  const hunks = diffLines(before.text.split(/\r?\n/), after.text.split(/\r?\n/));
  const old = before.errors.map((error) => carryOver(error, hunks));
  // Past a real error, a second opinion cannot say which of the grammar's others are false.
  const dismissed = (before.dismissed ?? []).map((error) => carryOver(error, hunks));
  const real = after.errors.filter((error) => !dismissed.some((other) => same(error, other)));
  const unexplained = withoutOld(real.length > 0 ? real : after.errors, old)
    // Within code that was already unreadable, any change can make the parser recover differently.
    .filter((error) => touches(error, hunks) || !old.some((other) => overlap(error, other)));
  // An error around a more exact one says nothing further.
  const exact = unexplained.filter((error, at) => {
    const inner = unexplained[at + 1];
    if (!inner || inner.line >= error.endLine) return true;
    return touches(error, hunks) && !touches(inner, hunks);
  });
  return blame(exact, hunks, after.text.trimEnd().split("\n").length);
}

/** Where an error of the old text lies in the new one. A changed line stands for its whole hunk. */
function carryOver({ line, endLine, message }: ErrorSpan, hunks: readonly Hunk[]): ErrorSpan {
  const carry = (oldLine: number, edge: "first" | "last") => {
    const hunk = hunks.findLast((each) => each.oldLine <= oldLine);
    if (!hunk) return oldLine;
    const linesPast = oldLine - (hunk.oldLine + hunk.oldCount);
    if (linesPast >= 0) return lineAfter(hunk) + linesPast;
    return edge === "first" ? hunk.newLine : lineAfter(hunk) - 1;
  };
  return { line: carry(line, "first"), endLine: carry(endLine, "last"), message };
}

/** Lets each old error explain one of `errors`: the same one, or else one on the same lines. */
function withoutOld(errors: readonly ErrorSpan[], old: readonly ErrorSpan[]): readonly ErrorSpan[] {
  const unused = new Set(old);
  for (const explains of [same, overlap]) {
    errors = errors.filter((error) => {
      for (const other of unused) {
        if (!explains(error, other)) continue;
        unused.delete(other);
        return false;
      }
      return true;
    });
  }
  return errors;
}

/** One fault trips the parser again further on, so a hunk answers only for its nearest errors. */
function blame(
  errors: readonly ErrorSpan[],
  hunks: readonly Hunk[],
  lastLine: number,
): SyntaxProblem[] {
  const near = errors.filter((error) => touches(error, hunks));
  const far = errors.filter((error) => !touches(error, hunks));
  const blamed = new Set<Hunk | undefined>();
  const problems = new Map<number, SyntaxProblem>();
  for (const error of [...near, ...far]) {
    const within = hunks.find((hunk) =>
      hunk.newLine <= error.endLine && lineAfter(hunk) >= error.line
    );
    const cause = within ?? hunks.findLast((hunk) => hunk.newLine <= error.line) ?? hunks[0];
    if (!touches(error, hunks) && blamed.has(cause)) continue;
    blamed.add(cause);
    // The parser may give up on a whole function or file; the fault is where that was changed.
    const line = Math.min(Math.max(error.line, within?.newLine ?? error.line), lastLine);
    if (!problems.has(line)) problems.set(line, { line, message: error.message });
  }
  return [...problems.values()].sort((a, b) => a.line - b.line);
}

/** Whether `error` lies in a hunk, or on a line next to one. */
function touches({ line, endLine }: ErrorSpan, hunks: readonly Hunk[]): boolean {
  return hunks.some((hunk) => line <= lineAfter(hunk) && endLine >= hunk.newLine - 1);
}

/** The first line of the new text after `hunk`. */
function lineAfter({ newLine, newCount }: Hunk): number {
  return newLine + newCount;
}

function overlap(a: ErrorSpan, b: ErrorSpan): boolean {
  return a.line <= b.endLine && b.line <= a.endLine;
}

function same(a: ErrorSpan, b: ErrorSpan): boolean {
  return a.line === b.line && a.endLine === b.endLine && a.message === b.message;
}
