import { matchLines } from "../anchors/match_lines.ts";
import { addRange } from "../anchors/ranges.ts";
import type { Run } from "../text/runs.ts";
import { Objection, Resolver } from "../anchors/resolve.ts";
import { type Call, openDocument } from "../call.ts";
import { LIMITS } from "../limits.ts";
import type { Transaction } from "../state/transaction.ts";
import { Content } from "../text/content.ts";
import { commonLines } from "../text/diff.ts";
import { Document, tooLarge } from "../text/document.ts";
import { commit, type Committed } from "./commit.ts";
import { refuse } from "./objections.ts";
import { refusePastedRows } from "./pasted_rows.ts";
import { toText } from "./request.ts";

/** Creates a file, or replaces one whose current version the agent has read. */
export async function writeFile(
  call: Call,
  transaction: Transaction,
  path: string,
  text: string,
): Promise<Committed> {
  const file = await call.files.resolve(path);
  const document = await call.files.stat(file)
    ? await openDocument(call, file)
    : new Document(file, undefined, Content.of(""));
  const resolver = new Resolver(transaction, document, call.resultBytes);
  let after: Content;
  try {
    after = Content.of(toText(text, "content"));
    if (after.lines.exceeds(LIMITS.fileLines)) throw tooLarge(file);
    await assertMayOverwrite(call, resolver);
    refusePastedRows(resolver, after.lines.slice(), call.settings.separator);
  } catch (objection) {
    throw objection instanceof Objection ? refuse(call, transaction, [{ objection }]) : objection;
  }
  const isBlank = document.text === "";
  const kept = isBlank ? [] : commonLines(document.lines.slice(), after.lines.slice());
  const unseen = countUnseenLoss(resolver, kept);
  const committed = await commit(call, transaction, [{
    document,
    after,
    kept,
    identities: isBlank ? [] : matchLines(document.lines, after.lines),
    source: "file",
  }]);
  committed.result.notices.push(...describeHiddenLoss(document.content, after));
  if (unseen > 0) {
    committed.result.notices.push(
      `This dropped ${unseen} lines that you had not been shown. ${call.remedies.restoreDroppedLines}`,
    );
  }
  return committed;
}

async function assertMayOverwrite(call: Call, { document, view }: Resolver): Promise<void> {
  const { version, displayPath } = document;
  if (version === undefined || view.current) return;
  if (await call.observations?.isCurrent(document, version)) return;
  throw view.current === false
    ? new Objection("E_STALE", `${displayPath} changed since you read it. Read it again first.`)
    : new Objection(
      "E_NOT_READ",
      `${displayPath} exists, and you have not read it. Read it first, without outline or symbol.`,
    );
}

function countUnseenLoss({ document, view }: Resolver, kept: readonly Run[]): number {
  const accounted = structuredClone(view.known);
  for (const [first, , count] of kept) addRange(accounted, first, first + count);
  return accounted.reduce((rest, [start, end]) => rest - (end - start), document.lines.count);
}

/** Rows hide line endings and the byte-order mark, so the agent cannot know that it dropped them. */
function describeHiddenLoss(before: Content, after: Content): string[] {
  const lost = [];
  if (before.bom && !after.bom) lost.push("a byte-order mark");
  const [was, is] = [before.lines.text, after.lines.text];
  if (was.includes("\r\n") && !is.includes("\r\n") && is.includes("\n")) lost.push("CRLF endings");
  return lost.length
    ? [`The file had ${lost.join(" and ")}, which your content lacks. edit would keep that.`]
    : [];
}
