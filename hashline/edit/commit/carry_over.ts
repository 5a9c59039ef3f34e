/**
 * Moves anchors, what was shown, and encodings on with a batch that is on disk.
 *
 * @module
 */

import type { Ledger } from "../../anchors/ledger.ts";
import { addRange, addRanges, firstMissing } from "../../anchors/ranges.ts";
import { markRead, seenRecords } from "../../anchors/view.ts";
import type { Call } from "../../call.ts";
import type { Transaction } from "../../state/transaction.ts";
import { Document } from "../../text/document.ts";
import {
  type Change,
  fileOf,
  hunksOf,
  isTextChange,
  movedBy,
  type MovedLines,
  replacedBy,
  type TextChange,
} from "../change.ts";
import type { Versions } from "./write_batch.ts";

/**
 * Follows changes in the order in which they were written.
 *
 * @param isReversal Whether they undo or redo the agent's own, so that it knows where they are.
 */
export function carryOver(
  call: Call,
  transaction: Transaction,
  changes: readonly Change[],
  versions: Versions,
  isReversal: boolean,
): void {
  const { agent } = transaction;
  const { encodings } = call.store;
  const keyOf = ({ path, content }: Document) => `${content.hash} ${path}`;
  const departures = new Map<string, MovedLines[]>();
  for (const lines of changes.flatMap(movedBy)) {
    const key = keyOf(lines.from);
    if (!departures.has(key)) departures.set(key, []);
    departures.get(key)!.push(lines);
  }
  const lifted = new Map<MovedLines, ReturnType<Ledger["lift"]>>();
  /** Each text that was written, by the path at which it is now. */
  const written = new Map<string, { document: Document; change: Change }>();

  for (const change of changes) {
    const file = fileOf(change);
    const replaced = replacedBy(change);
    for (const lines of (replaced && departures.get(keyOf(replaced))) ?? []) {
      lifted.set(lines, transaction.ledger(replaced!).lift(lines.runs));
    }
    if (isTextChange(change)) {
      advance(transaction.ledger(change.document), agent, change, isReversal);
      written.set(file.path, { document: new Document(file, undefined, change.after), change });
    } else if (change.kind === "restore") {
      const { content } = change.copy;
      transaction.retireLedger(file.path);
      if (content) {
        written.set(file.path, { document: new Document(file, undefined, content), change });
      }
    } else if (change.kind === "move") {
      const left = transaction.storedLedger(file.path)?.data;
      transaction.moveLedger(file.path, change.to);
      // The anchors of lines that are still under way now belong to the ledger at the new path.
      for (const [lines, underWay] of lifted) {
        if (underWay.origin !== left) continue;
        lifted.set(lines, { ...underWay, origin: transaction.storedLedger(change.to.path)!.data });
      }
      encodings.move(transaction, file.path, change.to.path);
      const edit = written.get(file.path);
      written.delete(file.path);
      if (edit) {
        const document = new Document(change.to, undefined, edit.document.content);
        written.set(change.to.path, { ...edit, document });
      }
    } else {
      transaction.retireLedger(file.path);
      encodings.move(transaction, file.path);
    }
  }

  for (const [path, { document, change }] of written) {
    const next = new Document(document, versions.get(path), document.content);
    const ledger = transaction.ledger(next);
    encodings.note(transaction, next);
    const isOwn = isReversal || (isTextChange(change) && change.source === "lines");
    for (const lines of movedBy(change)) {
      if (lifted.has(lines)) ledger.place(lifted.get(lines)!, isOwn ? agent : undefined);
    }
  }
}

/** Moves a file's anchors on, and credits the agent with the text that it wrote. */
function advance(ledger: Ledger, agent: string, change: TextChange, isReversal: boolean): void {
  const { kind, after, kept, identities, source, moved = [] } = change;
  const view = ledger.view(agent);
  const wereCurrent = seenRecords(view).map(({ current }) => current);
  const hunks = source === "lines" ? hunksOf(change) : [];
  const wroteAll = source === "file" || (kind === "create" && source === "lines" && !moved.length);
  // Where old_string changed a part of an unseen line, the agent does not know the rest of it.
  const authored = seenRecords(view).map(({ known }) =>
    hunks.filter(({ oldLine, oldCount }) => firstMissing(known, oldLine) >= oldLine + oldCount)
  );
  const isOwn = !identities && (source === "lines" || isReversal);
  ledger.advance(identities ?? kept, after, isOwn ? agent : undefined);
  seenRecords(view).forEach((seen, index) => {
    seen.current = wroteAll || (kind === "create" ? undefined : wereCurrent[index]);
    if (wroteAll) {
      seen.broken = [];
      addRange(seen.known, 1, after.lines.count + 1);
    }
    addRanges(
      seen.known,
      authored[index].map((hunk) => [hunk.newLine, hunk.newLine + hunk.newCount]),
    );
  });
  if (wroteAll) markRead(view, after.lines.count);
}
