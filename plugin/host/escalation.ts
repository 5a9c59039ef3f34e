/**
 * Lets a writer retry one denied call under a wider sandbox mode, with the user's approval.
 *
 * 1. Accept `ESCALATION_PARAMETERS`, and offer them to agents for which `offersEscalation` holds.
 * 2. Write or spawn under `await escalatedPolicy(ctx, exec, args, reach)`.
 * 3. When the sandbox refuses, throw `sandboxDenial(policy, what, cause)`.
 *
 * @module
 */
import { resolve } from "node:path";
import type { Context } from "@deepseek-ai/cordis";
import type { Agent } from "@deepseek-ai/dsh-agent";
import type { SandboxMode } from "@deepseek-ai/dsh-sandbox";
import type { ToolExecution } from "@deepseek-ai/dsh-tools";
import { CodedError } from "../../support/coded_error.ts";
import { expandPath } from "../../support/expand_path.ts";
import { requestApproval } from "./approval.ts";
import { describeEscalation, languageOf } from "./approval_text.ts";
import { CAN_ESCALATE, type Policy, sessionFolder, sessionPolicy } from "./session.ts";

/** Narrowest first. */
const MODES: readonly SandboxMode[] = ["read-only", "workspace-write", "danger-full-access"];

/** Every request pays for these, so the values are taught by the denial instead. */
export const ESCALATION_PARAMETERS = {
  sandbox_permissions: { type: "string" },
  justification: { type: "string" },
} as const;

/** The arguments that {@linkcode ESCALATION_PARAMETERS} declares. */
export interface EscalationArguments {
  /** The mode that this call needs. */
  sandbox_permissions?: string;
  /** Why, in a sentence for the user. */
  justification?: string;
}

/**
 * Decides whether tools declare the arguments: from the first time that an agent could use them.
 * They are never withdrawn, as each change of a schema costs the whole prompt cache.
 *
 * @returns A function to ask before each step. `sharedBy` is whatever has one copy of the tools.
 */
export function offersEscalation(ctx: Context): (agent?: Agent, sharedBy?: object) => boolean {
  const offered = new WeakSet<object>();
  return (agent, sharedBy = agent) => {
    if (!sharedBy) return false;
    if (offered.has(sharedBy)) return true;
    if (!agent || !sessionPolicy(ctx, { agent })?.[CAN_ESCALATE]) return false;
    // Before its first turn an agent has no cache to lose, and the user may yet change its mode.
    if (agent.status === "running") offered.add(sharedBy);
    return true;
  };
}

/**
 * The policy for one call: the session's, or a wider one that the user has just approved.
 * Asking for a mode that the session already has is not an escalation.
 *
 * @param reach Where the call writes; `undefined` stands for files that it does not name.
 * @throws {CodedError} `E_ESCALATION` if the request is malformed or not approved.
 */
export async function escalatedPolicy(
  ctx: Context,
  exec: ToolExecution,
  { sandbox_permissions: requested, justification }: EscalationArguments,
  reach: readonly (string | undefined)[],
): Promise<Policy> {
  const policy = sessionPolicy(ctx, exec);
  if (!requested || !policy) return policy;
  const mode = MODES.find((mode) => mode === requested);
  if (!mode) {
    throw new CodedError(
      "E_ESCALATION",
      `${JSON.stringify(requested)} is not a sandbox mode. Omit sandbox_permissions, ` +
        'or after a denial use "workspace-write" or "danger-full-access".',
    );
  }
  if (MODES.indexOf(mode) <= MODES.indexOf(policy.mode)) return policy;
  if (!policy[CAN_ESCALATE]) throw notApproved(`Nobody can approve ${mode} in this session`);
  if (!justification?.trim()) {
    throw new CodedError(
      "E_ESCALATION",
      "sandbox_permissions needs a justification. Add one sentence that tells the user why.",
    );
  }
  const paths = reach.filter((path) => path !== undefined)
    .map((path) => resolve(sessionFolder(exec), expandPath(path)));
  const hasOthers = reach.includes(undefined);
  const request = { tool: exec.name, mode, paths: [...new Set(paths)], hasOthers, justification };
  const approval = await requestApproval(ctx, exec, describeEscalation(request, languageOf(ctx)));
  if (approval === "allowed-once") return { ...policy, mode };
  throw notApproved(
    approval === "unavailable"
      ? `Nobody can approve ${mode} in this session`
      : `The request for ${mode} was ${approval}`,
  );
}

function notApproved(cause: string): CodedError<"E_ESCALATION"> {
  return new CodedError("E_ESCALATION", `${cause}. Do not retry; tell the user what is blocked.`);
}

/**
 * The error for a write that the sandbox refused. It tells the model how to escalate, if it can.
 *
 * @param policy The policy that the write ran under.
 * @param what What could not be written: a file, or words for it.
 * @param cause The refusal, such as the host's `FS_SANDBOX_DENIED`.
 */
export function sandboxDenial(
  policy: Policy,
  what: string | { displayPath: string },
  cause?: unknown,
): CodedError<"E_SANDBOX_DENIED"> & { deniedFile?: string } {
  const deniedFile = typeof what === "string" ? undefined : what.displayPath;
  const wider = policy?.mode === "read-only"
    ? '"workspace-write" ("danger-full-access" outside the workspace)'
    : '"danger-full-access"';
  const next = wayToEscalate(policy, wider);
  const error = new CodedError(
    "E_SANDBOX_DENIED",
    `The sandbox denied writing ${deniedFile ?? what} under ${
      policy?.mode ?? "this"
    } mode. ${next}`,
    { cause },
  );
  return Object.assign(error, { deniedFile });
}

/** The next step after a denial, where `wider` names the mode that would lift it. */
export function wayToEscalate(policy: Policy, wider: string): string {
  return policy?.[CAN_ESCALATE]
    ? `To ask the user, retry once with sandbox_permissions ${wider} and a justification.`
    : "Nobody can approve more in this session. Do not retry; tell the user what is blocked.";
}
