/**
 * Options that several operations share.
 *
 * @module
 */
import type { Loss } from "./types.ts";

/** Options of every operation. */
export interface CallOptions {
  /** Cancels the operation, ending git and its hooks. */
  signal?: AbortSignal;
}

/** Whether to go on. `"unasked"` goes on too: nobody could be asked, so no time has passed. */
export type Approval = boolean | "unasked";

/** Options of the operations that can discard something. */
export interface GuardedOptions extends CallOptions {
  /** Goes on with what was refused with `E_GIT_CONFIRM`, such as a hard reset. Default `false`. */
  confirm?: boolean;
  /**
   * Asked after `confirm`, before anything changes. The time it takes is not counted. `state` is the
   * same in a later call only if that would discard the very same, so an answer can be kept under it.
   */
  approve?: (loss: Loss, state: string) => Approval | Promise<Approval>;
}
