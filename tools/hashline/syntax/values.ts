/**
 * The values of the structural tools. Each is also its call's card data: that of `ast_grep` extends
 * `grep`'s, and that of `ast_edit` extends `edit`'s.
 *
 * @module
 */
export type { AstEditResult, AstGrepResult } from "../../../hashline/syntax/results.ts";
