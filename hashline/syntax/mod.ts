/**
 * Structural search and rewrite with ast-grep's patterns, outlines, and syntax checks, on
 * tree-sitter.
 *
 * @module
 */
export type { LeftMatch, Rewritten } from "./_rewrite.ts";
export type { SyntaxProblem } from "./_syntax_errors.ts";
export { astEdit, type AstEditOptions } from "./ast_edit.ts";
export { astGrep, type AstGrepOptions } from "./ast_grep.ts";
export { outliner, syntaxCheck } from "./hooks.ts";
export type * from "./results.ts";
export type { ScanOptions } from "./_scan.ts";
export { SyntaxFailure, type SyntaxFailureCode } from "./failure.ts";
export { type Grammar, type Language, type LanguageOptions, Languages } from "./languages.ts";
export { type Cancellable, type Match, type Source, Syntax, type SyntaxOptions } from "./syntax.ts";
