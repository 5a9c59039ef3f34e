/**
 * The values of the structural tools. Each is also its call's card data: that of `ast_grep` extends
 * `grep`'s, and that of `ast_edit` extends `edit`'s.
 *
 * @module
 */
export type { AstEditResult, AstGrepResult } from "../../../hashline/syntax/results.ts";

/** The built-in languages, as the settings name them. */
export const LANGUAGE_NAMES: readonly string[] = [
  "typescript",
  "tsx",
  "javascript",
  "python",
  "go",
  "rust",
  "java",
  "c",
  "cpp",
  "csharp",
  "ruby",
  "php",
  "bash",
  "css",
  "json",
  "markdown",
];
