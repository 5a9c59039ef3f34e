/**
 * Structural search and rewrite with ast-grep's patterns, outlines, and syntax checks, on
 * tree-sitter.
 *
 * @module
 */
export type { Declaration } from "./_outline.ts";
export type { LeftMatch, Rewritten, Splice } from "./_rewrite.ts";
export type { SyntaxProblem } from "./_syntax_errors.ts";
export { SyntaxFailure, type SyntaxFailureCode } from "./failure.ts";
export { type Grammar, type Language, type LanguageOptions, Languages } from "./languages.ts";
export { type Cancellable, type Match, type Source, Syntax, type SyntaxOptions } from "./syntax.ts";
