import { type Call, type Excerpt, groupByFile, openDocument } from "./call.ts";
import type { Transaction } from "./state/transaction.ts";
import { matchLines } from "./anchors/match_lines.ts";
import { followLines } from "./text/runs.ts";
import type { Wanted } from "./anchors/show.ts";

/**
 * Moves excerpts on to the current version of their files, dropping lines that did not survive.
 * Showing an older version would take it for an outside change and retire the newest anchors.
 */
export async function followExcerpts(
  call: Call,
  transaction: Transaction,
  excerpts: readonly Excerpt[],
): Promise<Excerpt[]> {
  const followed: Excerpt[] = [];
  for (const excerpt of groupByFile(excerpts)) {
    const { content, path, lines: before } = excerpt.document;
    const tracked = transaction.storedLedger(path)?.data.hash ?? content.hash;
    const document = tracked === content.hash
      ? excerpt.document
      : await openDocument(call, excerpt.document);
    if (document.content.hash === content.hash) {
      followed.push(excerpt);
      continue;
    }
    const runs = matchLines(before, document.lines);
    const lines = [...excerpt.lines].flatMap((wanted): Wanted[] => {
      const item = typeof wanted === "number" ? { line: wanted } : wanted;
      const [{ newLine, kept }] = followLines(runs, item.line, item.line + 1);
      return kept ? [{ ...item, line: newLine, through: undefined }] : [];
    });
    followed.push({ document, lines });
  }
  return followed;
}
