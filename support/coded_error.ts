/**
 * A failure that callers can tell apart by its `code`.
 *
 * The message is two sentences, the cause and then the next step. It does not repeat the code.
 *
 * @example Usage
 * ```ts
 * import assert from "node:assert/strict";
 *
 * const error = new CodedError("E_NOT_FOUND", "a.txt does not exist. Check the path.");
 * assert.equal(error.code, "E_NOT_FOUND");
 * ```
 */
export class CodedError<Code extends string = string> extends Error {
  /** Names the kind of failure, such as `E_STALE`. */
  readonly code: Code;

  /** Creates an error; `options.cause` keeps the failure behind it. */
  constructor(code: Code, message: string, options?: ErrorOptions) {
    super(message, options);
    this.name = "CodedError";
    this.code = code;
  }
}
