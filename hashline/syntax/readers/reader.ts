/**
 * What reads a language beside its tree-sitter grammar, or in place of one. The other modules in
 * this folder are such readers. Workers load each on first use.
 *
 * @module
 */
import type { Declaration } from "../../hooks.ts";
import type { Stretch } from "../offsets.ts";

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
  /** Exactly where it is, if that is known. */
  readonly stretch?: Stretch;
  /** Whether the parser read no further. */
  readonly stopsParser?: boolean;
}

/** A text that a grammar has read. */
export interface Suspect {
  readonly path: string;
  readonly text: string;
  /** The name of the grammar. */
  readonly language: string;
  /** What it found, in order. If there is none, the reader is to report all that it finds itself. */
  readonly errors: readonly ErrorSpan[];
  /** Asks the same grammar about another text. */
  errorsIn(text: string): ErrorSpan[];
}

/** The exports of a reader's module. */
export interface Reader {
  /** Finds a text's errors, in order, with the language's ordinary parser. No grammar is asked. */
  findErrors?(text: string, path: string): ErrorSpan[];
  /** Gives a second opinion on a grammar that rejects some valid code: the errors that are real. */
  confirm?(suspect: Suspect): ErrorSpan[] | Promise<ErrorSpan[]>;
  /** Lists a text's declarations. */
  outline?(text: string): Declaration[];
}

/** An error on one line, with a parser's message cut to its first line and put in our style. */
export function errorAt(line: number, message: string): ErrorSpan {
  const [brief] = message.slice(0, 120).split("\n");
  const styled = brief.replace(/\.$/, "").replace(
    /^[A-Z](?=[a-z ])/,
    (first) => first.toLowerCase(),
  );
  return { line, endLine: line, message: styled };
}

/** Joins errors on neighbouring lines, as one fault makes a parser stumble for a while. */
export function joinRuns(errors: readonly ErrorSpan[]): ErrorSpan[] {
  const runs: ErrorSpan[] = [];
  for (const error of errors.toSorted((a, b) => a.line - b.line)) {
    const last = runs.at(-1);
    if (!last || error.line > last.endLine + 1) runs.push(error);
    else runs[runs.length - 1] = { ...last, endLine: Math.max(last.endLine, error.endLine) };
  }
  return runs;
}

/** The error at which a parser stopped, in the grammar's words if that found it too. */
export function agreeOn(stop: ErrorSpan, errors: readonly ErrorSpan[]): ErrorSpan {
  return { ...errors.find((error) => isNear(error, stop.line)) ?? stop, stopsParser: true };
}

/** Whether `error` is within a line of `line`. */
export function isNear(error: ErrorSpan, line: number): boolean {
  return error.line - 1 <= line && line <= error.endLine + 1;
}
