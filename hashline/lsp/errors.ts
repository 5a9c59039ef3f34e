import { CodedError } from "../../support/coded_error.ts";

/** What can go wrong with a language server. An error's message gives the cause and the next step. */
export type LspErrorCode =
  | "E_LSP_AMBIGUOUS"
  | "E_LSP_ARGUMENT"
  | "E_LSP_CRASHED"
  | "E_LSP_EDIT"
  | "E_LSP_LIMIT"
  | "E_LSP_NO_SERVER"
  | "E_LSP_REFUSED"
  | "E_LSP_STALE"
  | "E_LSP_SYMBOL"
  | "E_LSP_TIMEOUT"
  | "E_LSP_UNSUPPORTED";

/** A failure of a language-server operation. No file was changed. */
export class LspError extends CodedError<LspErrorCode> {}

/** Whether `error` is an {@linkcode LspError} with this code. */
export function isLspError(error: unknown, code: LspErrorCode): error is LspError {
  return error instanceof LspError && error.code === code;
}
