import type { Excerpt } from "./call.ts";
import type { Problem } from "./hooks.ts";
import type { Document } from "./text/document.ts";

/** Problems shown in one result. */
const MAX_PROBLEMS = 20;
const MESSAGE_CHARACTERS = 300;

/**
 * Turns new errors into lines to show, each with its message as a note. An error that gets no row,
 * as its file cannot be read or there are too many, is told in a notice.
 *
 * @param open Reads a file as it is now.
 */
export async function problemsToExcerpts(
  problems: readonly Problem[],
  open: (path: string) => Promise<Document>,
): Promise<{ excerpts: Excerpt[]; notices: string[] }> {
  const excerpts: Excerpt[] = [];
  const notices: string[] = [];
  if (problems.length > MAX_PROBLEMS) {
    notices.push(`${problems.length - MAX_PROBLEMS} more new errors are not shown.`);
  }
  for (const { path, line, message } of problems.slice(0, MAX_PROBLEMS)) {
    const note = message.replace(/\s+/g, " ").slice(0, MESSAGE_CHARACTERS).toWellFormed();
    const document = await open(path).catch(() => undefined);
    if (document?.lines.count) {
      excerpts.push({ document, lines: [{ line: Math.min(line, document.lines.count), note }] });
    } else notices.push(`New error in ${path}, line ${line}: ${note}`);
  }
  return { excerpts, notices };
}
