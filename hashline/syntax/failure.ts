import { CodedError } from "../../support/coded_error.ts";

/** The codes of the errors that this module throws. */
export type SyntaxFailureCode =
  | "E_PATTERN"
  | "E_REWRITE"
  | "E_LANGUAGE"
  | "E_GRAMMAR"
  | "E_TOO_LARGE"
  | "E_TOO_MANY"
  | "E_SYNTAX"
  | "E_PARSER";

/** A refusal to parse, search or rewrite. Its message gives the cause and the next step. */
export class SyntaxFailure extends CodedError<SyntaxFailureCode> {}
