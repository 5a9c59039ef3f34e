import { includes } from "../../anchors/ranges.ts";
import { Budget, lineRange, takeRows, type Wanted } from "../../anchors/show.ts";
import { anchorRows, type Call } from "../../call.ts";
import { LIMITS } from "../../limits.ts";
import type { ChangedFile, ChangeResult, Hunk } from "../../results.ts";
import type { Transaction } from "../../state/transaction.ts";
import { Document } from "../../text/document.ts";
import type { Lines } from "../../text/lines.ts";
import { hunksBetween } from "../../text/runs.ts";
import { DiffPrinter } from "./diff_printer.ts";
import { countMovedOut } from "./moved_out.ts";
import { keptIn, linesOf, type Outcome } from "./outcomes.ts";
import { partInsertions } from "./part_insertions.ts";
import type { Versions } from "./write_batch.ts";

/** A longer run of new lines shows only its ends. The agent knows what it wrote itself. */
const UNFOLDED = { lines: 4, file: 4, tool: 12 };
/** The text of a dry run cannot be read anywhere else. */
const UNFOLDED_IN_DRY_RUN = 80;
/** Stretches listed for one file. */
const MAX_HUNKS = 50;
/** Stretches listed for one batch. */
const MAX_BATCH_HUNKS = 150;
/** An undo or a rename of more files says only where it changed them. */
const MAX_PREDICTABLE_FILES = 3;
/** Rows shown of a file that was written whole. */
const LANDMARKS = 12;

/**
 * Describes a batch.
 *
 * @param saved The new versions, if the batch was written; only then do rows get anchors.
 */
export function reportOutcomes(
  call: Call,
  outcomes: readonly Outcome[],
  saved?: { transaction: Transaction; versions: Versions },
): ChangeResult {
  const budget = new Budget(
    saved ? call.briefBytes : call.resultBytes / 2,
    call.settings,
    saved?.transaction.conversation,
  );
  const isRepetitive = call.isPredictable &&
    outcomes.filter(({ source }) => source).length > MAX_PREDICTABLE_FILES;
  let unlisted = MAX_BATCH_HUNKS;
  const printer = new DiffPrinter();
  const files = outcomes.map((outcome, index): ChangedFile => {
    const { before, after, source, realigned, replacements, moved } = outcome;
    const file = (after ?? before)!;
    const lines = linesOf(after);
    const { hunks, added, removed } = measure(outcome);
    const listed = index < LIMITS.reportedFiles
      ? hunks.slice(0, Math.min(MAX_HUNKS, unlisted))
      : [];
    unlisted -= listed.length;
    const showsRows = source && !replacements && !isRepetitive;
    let rows = showsRows
      ? takeRows(lines, wantedRows(call, lines, listed, source, !saved), budget)
      : [];
    let unseenLines: number[] = [];
    if (saved && rows.length) {
      const document = new Document(file, saved.versions.get(file.path), file.content!);
      const { known } = saved.transaction.ledger(document).view(saved.transaction.agent);
      unseenLines = rows.map(({ line }) => line).filter((line) => !includes(known, line));
      rows = anchorRows(call, saved.transaction, document, rows);
    }
    return {
      path: file.displayPath,
      ...!before && { created: true },
      ...!after && { deleted: true },
      ...before && before.path !== file.path && { movedFrom: before.displayPath },
      ...!file.content && { opaque: true },
      ...moved > 0 && after && { movedLines: Math.min(moved, added) },
      totalLines: lines.count,
      added,
      removed,
      hunks: listed.length ? countMovedOut(outcomes, outcome, listed) : [],
      totalHunks: hunks.length,
      ...realigned && { realigned },
      ...replacements && { replacements },
      rows,
      ...unseenLines.length > 0 && { unseenLines },
      ...printer.print(linesOf(before), lines, keptIn(outcome)),
      ...printer.full && { diffTruncated: true },
    };
  });
  return { files, problems: [], ...!saved && { dryRun: true }, notices: [] };
}

/** The stretches that an outcome replaced, and their lines in all. */
export function measure(outcome: Outcome): { hunks: Hunk[]; added: number; removed: number } {
  const [before, after] = [linesOf(outcome.before), linesOf(outcome.after)];
  const changed = hunksBetween(keptIn(outcome), before.count, after.count);
  const hunks = outcome.insertions?.length ? partInsertions(changed, outcome.insertions) : changed;
  return {
    hunks,
    added: hunks.reduce((sum, hunk) => sum + hunk.newCount, 0),
    removed: hunks.reduce((sum, hunk) => sum + hunk.oldCount, 0),
  };
}

function wantedRows(
  call: Call,
  lines: Lines,
  hunks: readonly Hunk[],
  source: keyof typeof UNFOLDED,
  isDryRun: boolean,
): Wanted[] {
  if (source === "file") return landmarks(lines);
  const unfolded = isDryRun ? UNFOLDED_IN_DRY_RUN : UNFOLDED[source];
  return hunks.flatMap((hunk) => newRows(hunk, unfolded, call.settings.contextLines));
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
