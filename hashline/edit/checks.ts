import { messageOf } from "../../support/message_of.ts";
import { type Call, type Excerpt, openDocument } from "../call.ts";
import type { Findings, WrittenFile } from "../hooks.ts";

/** Problems shown in one result. */
const MAX_PROBLEMS = 20;
const MESSAGE_CHARACTERS = 300;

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
  const notices = findings.flatMap((found) => found.notices ?? []);
  const problems = findings.flatMap((found) => found.problems ?? []);
  if (problems.length > MAX_PROBLEMS) {
    notices.push(`${problems.length - MAX_PROBLEMS} more new errors are not shown.`);
  }
  const excerpts: Excerpt[] = [];
  for (const { path, line, message } of problems.slice(0, MAX_PROBLEMS)) {
    const note = message.replace(/\s+/g, " ").slice(0, MESSAGE_CHARACTERS).toWellFormed();
    const file = written.find((each) => each.path === path) ?? path;
    const document = await openDocument(call, file).catch(() => undefined);
    if (document?.lines.count) {
      excerpts.push({ document, lines: [{ line: Math.min(line, document.lines.count), note }] });
    } else notices.push(`New error in ${path}, line ${line}: ${note}`);
  }
  return { excerpts, notices };
}
