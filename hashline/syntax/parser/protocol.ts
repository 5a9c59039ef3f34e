/**
 * The messages between the pool and its workers.
 *
 * @module
 */
import type { Declaration } from "../../hooks.ts";
import type { Verdict } from "../check/introduced_errors.ts";
import type { SyntaxFailureCode } from "../failure.ts";
import type { Language } from "../languages/languages.ts";
import type { Stretch } from "../offsets.ts";
import type { Pattern } from "../pattern/compile.ts";
import type { Nodes, Vocabulary } from "./flat_tree.ts";

/** What a worker can be asked. `prepare` only loads the parser, and the grammar if one is named. */
export type Job = { readonly type: "prepare"; readonly language?: Language } | LanguageJob;

/** A job on a text or pattern in one language. */
type LanguageJob =
  & { readonly language: Language }
  & (
    | { readonly type: "vocabulary" }
    | { readonly type: "compile"; readonly pattern: string }
    | { readonly type: "parse"; readonly text: string }
    | { readonly type: "object"; readonly path: string; readonly text: string }
    | { readonly type: "outline"; readonly text: string }
    | {
      readonly type: "check";
      readonly path: string;
      readonly before: string;
      readonly after: string;
    }
  );

/** The answer to each type of job. */
export interface Results {
  prepare: void;
  vocabulary: Vocabulary;
  compile: Pattern;
  parse: Nodes;
  check: Verdict;
  /** The places that the language refuses, although its grammar may not. */
  object: Stretch[];
  /** Undefined if the language has no reader that outlines it. */
  outline: Declaration[] | undefined;
}

/** A job, with a flag that the pool sets to 1 to cancel it. */
export interface Request {
  readonly job: Job;
  readonly cancelled: Int32Array;
}

/** A result or an error. An error without a code leaves the worker unfit for more. */
export type Reply =
  | { readonly result: Results[keyof Results] }
  | { readonly code?: SyntaxFailureCode; readonly message: string };
