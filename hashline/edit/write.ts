import { matchLines } from "../anchors/match_lines.ts";
import { addRange } from "../anchors/ranges.ts";
import { Objection, Resolver } from "../anchors/resolve.ts";
import type { Call } from "../call.ts";
import { LIMITS } from "../limits.ts";
import type { Transaction } from "../state/transaction.ts";
import { Content } from "../text/content.ts";
import { commonLinesAround } from "../text/diff.ts";
import { tooLarge } from "../text/document.ts";
import { Lines } from "../text/lines.ts";
import { followLines, hunksBetween, invertRuns, type Run } from "../text/runs.ts";
import type { Spliced } from "../text/splice_lines.ts";
import { commit, type Committed } from "./commit/commit.ts";
import { openOrBlank } from "./file_changes.ts";
import { countTags, judgeNewText } from "./plan/garbled.ts";
import { assertPathIsMeant } from "./plan/new_path.ts";
import { refuse } from "./objections.ts";
import { refusePastedRows } from "./plan/pasted_rows.ts";
import { toText } from "./plan/request.ts";

const BARE_LF = /(?<!\r)\n/;

/** A file's next text, and how its lines relate to the old ones. */
interface Overwrite extends Spliced {
  /** The lines that keep their anchors. */
  identities: Run[];
}

/** Creates a file, or replaces one whose current version the agent has read. */
export async function writeFile(
  call: Call,
  transaction: Transaction,
  path: string,
  text: string,
): Promise<Committed> {
  await assertPathIsMeant(call.files, path);
  const document = await openOrBlank(call, path);
  const resolver = new Resolver(transaction, document, call.resultBytes);
  let sent: Content;
  let overwrite: Overwrite;
  let warning: string | undefined;
  try {
    sent = Content.of(toText(text, "content"));
    if (sent.lines.exceeds(LIMITS.fileLines)) throw tooLarge(document);
    assertMayOverwrite(resolver);
    refusePastedRows(resolver, sent.lines, call.settings.separator);
    overwrite = compare(document.lines, sent.lines);
    warning = judgeNewText(
      { text, replaced: document.text, document },
      countTags([text]),
      newLinesOf(document.lines, overwrite),
    );
  } catch (objection) {
    throw objection instanceof Objection ? refuse(call, transaction, [{ objection }]) : objection;
  }
  const { lines, kept, identities } = overwrite;
  const unseen = countUnseenLoss(resolver, kept);
  const committed = await commit(call, transaction, [{
    kind: document.version === undefined ? "create" : "modify",
    document,
    after: new Content(lines, sent.bom || document.content.bom),
    kept,
    identities,
    source: "file",
  }]);
  if (warning) committed.result.notices.push(warning);
  if (lines !== sent.lines && lines.text === document.text) {
    committed.result.notices.push("The file keeps its CRLF endings. Convert it in the shell.");
  }
  if (unseen > 0) {
    committed.result.notices.push(
      `This dropped ${unseen} line${
        unseen === 1 ? "" : "s"
      } that you had not been shown. ${call.remedies.restoreDroppedLines}`,
    );
  }
  return committed;
}

function assertMayOverwrite({ document, view }: Resolver): void {
  const { version, displayPath } = document;
  // A read that was sent in the same message came too late for this content.
  const { current } = view.earlier ?? view;
  if (version === undefined || current) return;
  if (view.current) {
    const message =
      `You wrote this before you saw ${displayPath} as it is now. Check its rows, and resend.`;
    throw new Objection(current === false ? "E_STALE" : "E_NOT_READ", message);
  }
  throw view.current === false
    ? new Objection(
      "E_STALE",
      `${displayPath} changed since you read it. Read all of it again first, from offset 1.`,
    )
    : new Objection(
      "E_NOT_READ",
      `${displayPath} exists, and you have not read it. Read it first, with offset 1.`,
    );
}

function compare(before: Lines, sent: Lines): Overwrite {
  if (before.text === "") return { lines: sent, kept: [], identities: [] };
  // Lines with the same endings compare many at a time, so the simple case is converted first.
  const after = takesEndings(before, sent) && !BARE_LF.test(before.text)
    ? new Lines(sent.text.replaceAll("\n", "\r\n"))
    : sent;
  const identities = matchLines(before, after);
  const kept = commonLinesAround(before, after, identities);
  return { lines: withEndingsOf(before, after, kept), kept, identities };
}

/** The lines that are not kept. */
function newLinesOf(before: Lines, { lines: after, kept }: Overwrite): Lines {
  if (kept.length === 0) return after;
  const hunks = hunksBetween(kept, before.count, after.count);
  return new Lines(hunks.map(({ newLine, newCount }) => after.span(newLine, newCount)).join(""));
}

function countUnseenLoss({ document, view }: Resolver, kept: readonly Run[]): number {
  const accounted = structuredClone(view.known);
  for (const [first, , count] of kept) addRange(accounted, first, first + count);
  return accounted.reduce((rest, [start, end]) => rest - (end - start), document.lines.count);
}

/** Rows hide line endings, so text without a CR takes those of a file that has CRLF. */
function takesEndings(before: Lines, after: Lines): boolean {
  return before.text.includes("\r\n") && !after.text.includes("\r");
}

/** A line that stays keeps its ending, and a new one gets that of the line it replaces or adjoins. */
function withEndingsOf(before: Lines, after: Lines, kept: readonly Run[]): Lines {
  if (!takesEndings(before, after)) return after;
  let text = "";
  for (const piece of followLines(invertRuns(kept), 1, after.count + 1)) {
    for (let index = 0; index < piece.count; index++) {
      text += after.at(piece.oldLine + index);
      const isLast = piece.oldLine + index === after.count;
      if (!isLast || !after.unterminated) text += before.ending(piece.newLine + index);
    }
  }
  return new Lines(text);
}
