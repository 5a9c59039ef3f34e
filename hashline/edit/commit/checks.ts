import { messageOf } from "../../../support/message_of.ts";
import type { Call } from "../../call.ts";
import type { Findings, Problem, WrittenFile } from "../../hooks.ts";

/** Runs the checks side by side, and gathers what they found. */
export async function runChecks(
  call: Call,
  written: WrittenFile[],
  removed: string[],
): Promise<{ problems: Problem[]; notices: string[] }> {
  const findings = await Promise.all(call.checks.map(async (check): Promise<Findings> => {
    try {
      return await check(written, call.signal, removed);
    } catch (error) {
      return { notices: [`The change was written, but a check failed: ${messageOf(error)}`] };
    }
  }));
  const compiled = new Set(findings.flatMap((found) => found.compiled ?? []));
  return {
    problems: findings.flatMap((found) => found.problems ?? [])
      .filter(({ path, isGuess }) => !(isGuess && compiled.has(path))),
    notices: findings.flatMap((found) => found.notices ?? []),
  };
}
