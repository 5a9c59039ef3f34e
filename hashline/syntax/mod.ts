/**
 * Structural search and rewrite with ast-grep's patterns, outlines, and syntax checks, on
 * tree-sitter.
 *
 * @module
 */
export type { LeftMatch, Rewritten } from "./rewrite/rewrite.ts";
export type { SyntaxProblem } from "./readers/reader.ts";
export type { Verdict } from "./check/introduced_errors.ts";
export type { UnreadLine } from "./unread.ts";
export { astEdit, type AstEditOptions } from "./ast_edit.ts";
export { astGrep, type AstGrepOptions } from "./ast_grep.ts";
export { syntaxCheck } from "./check/syntax_check.ts";
export { outliner, stringFinder } from "./outline/outliner.ts";
export type * from "./results.ts";
export type { ScanOptions } from "./scan.ts";
export { SyntaxFailure, type SyntaxFailureCode } from "./failure.ts";
export {
  type Grammar,
  type Language,
  type LanguageOptions,
  Languages,
} from "./languages/languages.ts";
export { type Cancellable, type Match, type Source, Syntax, type SyntaxOptions } from "./syntax.ts";
