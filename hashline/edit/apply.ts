import { type Call, openDocument } from "../call.ts";
import { Refusal } from "../errors.ts";
import type { Transaction } from "../state/transaction.ts";
import type { Document } from "../text/document.ts";
import type { Splice } from "../text/splice.ts";
import { spliceLines } from "../text/splice_lines.ts";
import { type Change, toChange } from "./change.ts";
import { commit, type Committed, isIdle } from "./commit.ts";

/** What a tool wants changed in one file. */
export interface Proposal {
  /** The version that the offsets refer to. */
  document: Document;
  /** Splices that do not overlap, in any order. Insertions at one offset keep theirs. */
  splices: readonly Splice[];
}

/**
 * Works out the changes that proposals amount to.
 *
 * @throws {Refusal} If splices overlap or lie outside the text, or a file is named twice.
 */
export function toChanges(proposals: readonly Proposal[]): Change[] {
  const paths = new Set<string>();
  return proposals.map(({ document, splices }): Change => {
    const ordered = splices.toSorted((a, b) => a.start - b.start || a.end - b.end);
    const isSound = ordered.every(({ start, end, text }, index) =>
      start >= (ordered[index - 1]?.end ?? 0) && start <= end && end <= document.text.length &&
      text.isWellFormed() && !splitsCharacter(document.text, start) &&
      !splitsCharacter(document.text, end)
    );
    if (!isSound || paths.has(document.path)) {
      const message = `The changes to ${document.displayPath} overlap or do not fit its text. ` +
        "Nothing was written. Make them with edit.";
      throw new Refusal("E_OVERLAP", message);
    }
    paths.add(document.path);
    return toChange(document, spliceLines(document.lines, ordered), "tool");
  }).filter((change) => !isIdle(change));
}

function splitsCharacter(text: string, offset: number): boolean {
  return (text.codePointAt(offset - 1) ?? 0) > 0xffff;
}

/** Writes changes, provided that every file still holds the text that they were made for. */
export async function applyChanges(
  call: Call,
  transaction: Transaction,
  changes: readonly Change[],
): Promise<Committed> {
  const current: Change[] = [];
  for (const change of changes) {
    const document = await openDocument(call, change.document);
    if (document.content.hash !== change.document.content.hash) {
      const message = `${document.displayPath} changed meanwhile. Nothing was written. Try again.`;
      throw new Refusal("E_STALE", message);
    }
    current.push({ ...change, document });
  }
  return await commit(call, transaction, current);
}
