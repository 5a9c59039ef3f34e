/**
 * What Windows' sandbox breaks besides writes. Programs report these as faults of their own, which
 * would send the model to repair a hook, the network or a language server.
 *
 * @module
 */
import { CodedError } from "../../support/coded_error.ts";
import { wayToEscalate } from "./escalation.ts";
import type { Policy } from "./session.ts";

const SYMPTOMS: [pattern: RegExp, blocked: string][] = [
  [/\S+ \(\d+\) .{0,200}fatal error - .{0,200}Win32 error 5\b/, "the shell of git's hooks and ssh"],
  [/schannel: .{0,100}SEC_E_NO_CREDENTIALS/, "HTTPS"],
  [/\bspawn(Sync \S+)? EPERM\b/, "programs that start others"],
];

/**
 * The denial behind a confined program's `output`, if it shows one of these symptoms.
 *
 * @param mayRetry Whether an approval for one call would help. It does not for a call that only
 * reads, or for a language server, which outlives the call.
 */
export function windowsDenial(
  policy: Policy,
  output: string,
  mayRetry: boolean,
): CodedError<"E_SANDBOX_DENIED"> | undefined {
  if (policy === undefined || policy.mode === "danger-full-access") return undefined;
  for (const [pattern, blocked] of SYMPTOMS) {
    const symptom = pattern.exec(output)?.[0];
    if (!symptom) continue;
    const next = mayRetry
      ? wayToEscalate(policy, '"danger-full-access"')
      : "Do without this tool, or ask the user to switch the session to full access.";
    return new CodedError(
      "E_SANDBOX_DENIED",
      `The sandbox blocks ${blocked} under ${policy.mode} mode. ${next}\nWhat failed: ${symptom}`,
    );
  }
  return undefined;
}
