import { Budget, lineRange, takeRows, type Wanted } from "../anchors/show.ts";
import { anchorRows, type Call } from "../call.ts";
import { LIMITS } from "../limits.ts";
import type { ChangedFile, ChangeResult, Hunk } from "../results.ts";
import type { Transaction } from "../state/transaction.ts";
import type { Document } from "../text/document.ts";
import type { Lines } from "../text/lines.ts";
import { type Change, hunksOf } from "./change.ts";
import { DiffPrinter } from "./diff_printer.ts";

/** A longer run of new lines shows only its ends. The agent knows what it wrote itself. */
const UNFOLDED = { lines: 4, file: 4, tool: 12 };
/** Stretches listed for one file. */
const MAX_HUNKS = 50;
/** Stretches listed for one batch. */
const MAX_BATCH_HUNKS = 150;
/** Rows shown of a file that was written whole. */
const LANDMARKS = 12;

/**
 * Describes a batch.
 *
 * @param saved The new versions, if the batch was written; only then do rows get anchors.
 */
export function reportChanges(
  call: Call,
  changes: readonly Change[],
  saved?: { transaction: Transaction; documents: readonly Document[] },
): ChangeResult {
  const budget = new Budget(
    call.briefBytes,
    call.settings,
    saved?.transaction.conversation,
  );
  let unlisted = MAX_BATCH_HUNKS;
  const printer = new DiffPrinter();
  const files = changes.map((change, index): ChangedFile => {
    const { document, after: { lines }, source, realigned } = change;
    const hunks = hunksOf(change);
    const listed = index < LIMITS.reportedFiles
      ? hunks.slice(0, Math.min(MAX_HUNKS, unlisted))
      : [];
    unlisted -= listed.length;
    const wanted = source === "file"
      ? landmarks(lines)
      : listed.flatMap((hunk) => newRows(hunk, UNFOLDED[source], call.settings.contextLines));
    const rows = takeRows(lines, wanted, budget);
    return {
      path: document.displayPath,
      ...document.version === undefined && { created: true },
      totalLines: lines.count,
      added: hunks.reduce((sum, hunk) => sum + hunk.newCount, 0),
      removed: hunks.reduce((sum, hunk) => sum + hunk.oldCount, 0),
      hunks: listed,
      totalHunks: hunks.length,
      ...realigned && { realigned },
      rows: saved ? anchorRows(call, saved.transaction, saved.documents[index], rows) : rows,
      diff: printer.print(document.lines, lines, hunks),
      ...printer.full && { diffTruncated: true },
    };
  });
  return { files, problems: [], ...!saved && { dryRun: true }, notices: [] };
}

function newRows({ newLine, newCount }: Hunk, unfolded: number, context: number): Wanted[] {
  const last = newLine + newCount - 1;
  return newCount <= unfolded ? lineRange(newLine - context, last + context) : [
    ...lineRange(newLine - context, newLine - 1),
    { line: newLine, through: last },
    ...lineRange(last, last + context),
  ];
}

/**
 * Rows spread over a file: its ends, and from each stretch between them the least indented line
 * with a word on it, which tends to open a declaration or section.
 */
function landmarks(lines: Lines): number[] {
  if (lines.count <= LANDMARKS / 2) return lineRange(1, lines.count);
  const stretch = Math.max(5, Math.ceil(lines.count / (LANDMARKS - 2)));
  const found = [1, lines.count];
  for (let first = 3; first < lines.count; first += stretch) {
    const depths = lines.slice(first, Math.min(stretch, 200, lines.count - first))
      .map((text) => /[\p{L}\d]/u.test(text) ? text.search(/[^\s*/]/) : Infinity);
    found.push(first + depths.indexOf(Math.min(...depths)));
  }
  return found;
}
