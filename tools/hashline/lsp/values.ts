/**
 * The value of the `lsp` tool, which is also its call's card data.
 *
 * @module
 */
export type {
  LspAnswer,
  LspChange,
  LspOperation,
  LspResult,
} from "../../../hashline/lsp/results.ts";
