import { CodedError } from "../support/coded_error.ts";
import type { FileRows } from "./results.ts";

/** The kinds of refusal. */
export type RefusalCode =
  | "E_STALE"
  | "E_RANGE_UNSERVED"
  | "E_LINE_HINT"
  | "E_BAD_ANCHOR"
  | "E_BAD_REQUEST"
  | "E_BAD_PATTERN"
  | "E_OVERLAP"
  | "E_PASTED_ROWS"
  | "E_GARBLED"
  | "E_CLIPPED"
  | "E_NO_MATCH"
  | "E_AMBIGUOUS"
  | "E_NOT_FOUND"
  | "E_NOT_FILE"
  | "E_NOT_TEXT"
  | "E_NOT_READ"
  | "E_READ_ONLY"
  | "E_EXISTS"
  | "E_ENCODING"
  | "E_UNSUPPORTED"
  | "E_NO_OUTLINE"
  | "E_TOO_LARGE"
  | "E_SEARCH_FAILED"
  | "E_PARTIAL_WRITE"
  | "E_NO_UNDO"
  | "E_UNDO_STALE"
  | "E_STATE";

/** A request that was not carried out. The message names the cause and the next step. */
export class Refusal extends CodedError<RefusalCode> {
  /** Current rows around the cause. They count as shown, so a retry can use them at once. */
  readonly files: FileRows[];

  /** Creates a refusal. */
  constructor(
    code: RefusalCode,
    message: string,
    options: ErrorOptions & { files?: FileRows[] } = {},
  ) {
    super(code, message, options);
    this.name = "Refusal";
    this.files = options.files ?? [];
  }
}
