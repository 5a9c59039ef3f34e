import { messageOf } from "../../support/message_of.ts";
import { type Call, type Excerpt, openDocument } from "../call.ts";
import type { Findings, WrittenFile } from "../hooks.ts";
import { problemsToExcerpts } from "../problems.ts";

/** Runs the checks side by side, and gathers their problems as lines to show. */
export async function runChecks(
  call: Call,
  written: WrittenFile[],
): Promise<{ excerpts: Excerpt[]; notices: string[] }> {
  const findings = await Promise.all(call.checks.map(async (check): Promise<Findings> => {
    try {
      return await check(written, call.signal);
    } catch (error) {
      return { notices: [`The change was written, but a check failed: ${messageOf(error)}`] };
    }
  }));
  const { excerpts, notices } = await problemsToExcerpts(
    findings.flatMap((found) => found.problems ?? []),
    (path) => openDocument(call, written.find((file) => file.path === path) ?? path),
  );
  return { excerpts, notices: [...findings.flatMap((found) => found.notices ?? []), ...notices] };
}
