/** The one gate in front of everything that discards work: confirm, approve, look again. */
import { GitError } from "../git_error.ts";
import type { GuardedOptions } from "../options.ts";
import type { Call } from "../process/call.ts";
import type { Loss } from "../types.ts";

/** What an operation is about to do, as far as the guard needs to know. */
export interface Plan {
  /** What it would discard. That needs `confirm`, and then a person's approval. */
  loss: Loss | null;
  /** What looks like a mistake, as sentences. That needs only `confirm`. */
  doubts?: string[];
  /** The state that the loss was worked out from, in any form that JSON can hold. */
  basis: unknown;
}

/**
 * Returns a plan once it is confirmed and approved.
 *
 * A person who is asked has time to work meanwhile, and their answer is only about what they were
 * shown. So the plan is then made again, and refused unless it discards the very same.
 *
 * @param makePlan Reads the repository and changes nothing.
 * @throws {GitError} `E_GIT_CONFIRM`, `E_GIT_DECLINED` or `E_GIT_CHANGED`.
 */
export async function guard<Made extends Plan>(
  call: Call,
  { confirm, approve }: GuardedOptions,
  makePlan: () => Promise<Made>,
): Promise<Made> {
  const plan = await makePlan();
  const { loss, doubts = [] } = plan;
  const reasons = loss ? [loss.summary, ...doubts] : doubts;
  if (reasons.length > 0 && confirm !== true) {
    const next = "Nothing changed. If that is meant, repeat with confirm: true.";
    throw new GitError("E_GIT_CONFIRM", [...reasons, next].join("\n"), { loss: loss ?? undefined });
  }
  if (loss === null || !approve) return plan;

  const approval = await call.waitUntimed(Promise.resolve(approve(loss, essenceOf(plan))));
  if (approval === "unasked") return plan;
  if (approval !== true) {
    const message = "This was not approved, and nothing changed. Do not retry it or work around " +
      "it; ask the user what they want.";
    throw new GitError("E_GIT_DECLINED", message, { loss });
  }

  const fresh = await makePlan();
  if (essenceOf(fresh) === essenceOf(plan)) return fresh;
  const message = "The repository changed while approval was pending, so nothing was done. " +
    "Check the status, then decide again.";
  throw new GitError("E_GIT_CHANGED", message, { loss: fresh.loss ?? undefined });
}

function essenceOf({ loss, doubts, basis }: Plan): string {
  return JSON.stringify([loss, doubts, basis]);
}
