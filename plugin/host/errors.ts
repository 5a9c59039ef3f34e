/**
 * Carries the libraries' error codes to the model and to the host.
 *
 * @module
 */
import { HarnessError } from "@deepseek-ai/dsh-llm";
import { CodedError } from "../../support/coded_error.ts";

/**
 * Converts a `CodedError` to the only class whose code the host keeps. The model reads
 * `Error: [E_CODE] Cause. Next step.` Anything else is returned as it is.
 *
 * End each tool's `execute` with `catch (error) { throw toToolError(error); }`.
 */
export function toToolError(error: unknown): unknown {
  if (!(error instanceof CodedError)) return error;
  return new HarnessError(`[${error.code}] ${error.message}`, error.code, { cause: error });
}
