import { around, Objection } from "../anchors/resolve.ts";
import { type Call, openDocument } from "../call.ts";
import { Refusal } from "../errors.ts";
import type { Transaction } from "../state/transaction.ts";
import type { Change } from "./change.ts";
import { commit, type Committed } from "./commit.ts";
import { type Entry, reverse } from "./journal.ts";
import { type Failure, refuse } from "./objections.ts";

/** Reverses the agent's last batch, or the last that touched a file, in all of its files. */
export async function undoBatch(
  call: Call,
  transaction: Transaction,
  path: string | undefined,
): Promise<Committed> {
  const file = path ? await call.files.resolve(path) : undefined;
  const key = transaction.own.undo.findLast((key) =>
    transaction.get<Entry[]>(key)?.some((entry) => !file || entry.path === file.path)
  );
  if (key === undefined) {
    const message = `You have no change ${file ? `to ${file.displayPath} ` : ""}left to undo. ` +
      "Use edit, or git for older versions.";
    throw refuse(call, transaction, [{ objection: new Objection("E_NO_UNDO", message) }], "");
  }

  const entries = transaction.get<Entry[]>(key)!;
  const changes: Change[] = [];
  const failures: Failure[] = [];
  for (const entry of entries) {
    const document = await openDocument(call, entry).catch((error) => {
      if (error instanceof Refusal) return undefined;
      throw error;
    });
    const hash = document?.content.hash;
    // A file can be as it was already, when a crash or failure cut the batch short.
    if (hash === entry.before) continue;
    if (entry.created && !await call.files.stat(entry)) continue;
    const change = document && hash === entry.after ? reverse(entry, document) : undefined;
    if (change?.after.hash === entry.before) changes.push(change);
    else {
      const message =
        `${entry.displayPath} has ${document ? "changed" : "gone"} since your edit, ` +
        `and undo would overwrite that. ${call.remedies.revertAnotherWay}`;
      const rows = document ? around(document.lines.lineAt(entry.patches[0]?.[0] ?? 0)) : [];
      failures.push({ objection: new Objection("E_UNDO_STALE", message, rows), document });
    }
  }
  if (failures.length) throw refuse(call, transaction, failures.slice(0, 12));

  const committed = await commit(call, transaction, changes, key);
  for (const { created, displayPath } of entries) {
    if (!created || changes.length === 0) continue;
    committed.result.notices.push(
      `${displayPath} was created by that write and is now empty: undo never deletes a file.`,
    );
  }
  return committed;
}
