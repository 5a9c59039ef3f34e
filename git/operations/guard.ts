import { GitError } from "../git_error.ts";
import { type Head, readHead } from "../history/revisions.ts";
import type { GuardedOptions } from "../options.ts";
import type { Call } from "../process/call.ts";
import type { Loss } from "../types.ts";

/**
 * Lets an operation go on only if it is confirmed and approved.
 *
 * @param head What the loss was worked out from; it must not move while a person decides.
 * @returns Whether someone was asked, and so had time to change more.
 */
export async function guard(
  call: Call,
  { confirm, approve }: GuardedOptions,
  loss: Loss,
  head?: Head,
): Promise<boolean> {
  if (confirm !== true) {
    const message =
      `${loss.summary}\nNothing changed. If that is meant, repeat with confirm: true.`;
    throw new GitError("E_GIT_CONFIRM", message, { loss });
  }
  const approval = approve ? await call.waitUntimed(Promise.resolve(approve(loss))) : "unasked";
  if (approval === "unasked") return false;
  if (approval !== true) {
    const message = "This was not approved, and nothing changed. Do not retry it or work around " +
      "it; ask the user what they want.";
    throw new GitError("E_GIT_DECLINED", message, { loss });
  }
  if (head === undefined) return true;
  const now = await readHead(call);
  if (now.hash !== head.hash || now.branch !== head.branch) {
    const message = "HEAD moved while approval was pending, so nothing was done. Check the " +
      "status, then decide again.";
    throw new GitError("E_GIT_CHANGED", message);
  }
  return true;
}
