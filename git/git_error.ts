import { CodedError } from "../support/coded_error.ts";
import { redact } from "./redact.ts";
import type { Loss, RefUpdate } from "./types.ts";

/** The ways in which an operation fails. An error's message gives the cause and the next step. */
export type GitErrorCode =
  | "E_GIT_MISSING"
  | "E_GIT_TOO_OLD"
  | "E_GIT_NO_REPO"
  | "E_GIT_BARE"
  | "E_GIT_OWNERSHIP"
  | "E_GIT_ARGUMENT"
  | "E_GIT_REVISION"
  | "E_GIT_PATH"
  | "E_GIT_IGNORED"
  | "E_GIT_SUBMODULE"
  | "E_GIT_IN_PROGRESS"
  | "E_GIT_CONFLICTS"
  | "E_GIT_NOTHING_STAGED"
  | "E_GIT_HOOK"
  | "E_GIT_IDENTITY"
  | "E_GIT_SIGNING"
  | "E_GIT_CONFIRM"
  | "E_GIT_DECLINED"
  | "E_GIT_CHANGED"
  | "E_GIT_NO_UNDO"
  | "E_GIT_DETACHED"
  | "E_GIT_NO_REMOTE"
  | "E_GIT_AUTH"
  | "E_GIT_NETWORK"
  | "E_GIT_REJECTED"
  | "E_GIT_UNSEEN_COMMITS"
  | "E_GIT_LOCKED"
  | "E_GIT_TOO_LARGE"
  | "E_GIT_TIMEOUT"
  | "E_GIT_CANCELLED"
  | "E_GIT_FAILED";

/** What a {@linkcode GitError} may carry besides its code and message. */
export interface GitErrorDetails extends ErrorOptions {
  /** What git or a hook printed. It is appended to the message. */
  output?: string;
  /** What a refused operation would have discarded. */
  loss?: Loss;
  /** What became of each ref in a rejected push. */
  refs?: RefUpdate[];
}

/**
 * A failed or refused operation. Its message never holds the credentials of a URL.
 *
 * @example Usage
 * ```ts
 * import assert from "node:assert/strict";
 *
 * const error = new GitError("E_GIT_NETWORK", "Cannot reach https://me:secret@example.com/r.");
 * assert.equal(error.message, "Cannot reach https://***@example.com/r.");
 * ```
 */
export class GitError extends CodedError<GitErrorCode> {
  /** What git or a hook printed; empty if the refusal is this library's own. */
  readonly output: string;
  /** What a refused operation would have discarded. */
  readonly loss: Loss | undefined;
  /** What became of each ref in a rejected push. */
  readonly refs: RefUpdate[] | undefined;

  /** Creates an error from a cause and a next step. */
  constructor(code: GitErrorCode, message: string, details: GitErrorDetails = {}) {
    super(code, redact(details.output ? `${message}\n${details.output}` : message), details);
    this.name = "GitError";
    this.output = redact(details.output ?? "");
    this.loss = details.loss;
    this.refs = details.refs;
  }
}
