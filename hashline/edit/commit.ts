/**
 * The one way to disk: transform, journal, write all files or none, carry anchors over.
 *
 * @module
 */

import { Buffer } from "node:buffer";
import { messageOf } from "../../support/message_of.ts";
import type { Ledger } from "../anchors/ledger.ts";
import { addRange, firstMissing } from "../anchors/ranges.ts";
import { markRead, seenRecords } from "../anchors/view.ts";
import type { Call } from "../call.ts";
import { Refusal } from "../errors.ts";
import type { WrittenFile } from "../hooks.ts";
import { LIMITS } from "../limits.ts";
import type { ChangeResult } from "../results.ts";
import type { Transaction } from "../state/transaction.ts";
import { Content } from "../text/content.ts";
import { BINARY_SAMPLE, Document, tooLarge } from "../text/document.ts";
import { Lines } from "../text/lines.ts";
import { type Change, exactHunks, hunksOf } from "./change.ts";
import { Conflict, isUnchanged, withFilesHeld } from "./conflict.ts";
import { dropBatch, listPaths, pushBatch, toEntry, trimBatches } from "./journal.ts";
import { reportChanges } from "./report.ts";

/** A batch that is on disk, and what the checks need to know of it. */
export interface Committed {
  result: ChangeResult;
  written: WrittenFile[];
}

/**
 * Writes a batch.
 *
 * @param undoes The batch that these changes reverse. They are then written exactly, and are not
 * an undo step of their own.
 */
export async function commit(
  call: Call,
  transaction: Transaction,
  planned: readonly Change[],
  undoes?: string,
): Promise<Committed> {
  const styled = undoes ? planned : await Promise.all(planned.map((each) => restyle(call, each)));
  const changes = styled.filter((change) => !isIdle(change));
  for (const change of changes) await assertWritable(call, change);
  const written = changes.map(({ document, after, kept }): WrittenFile => ({
    path: document.path,
    displayPath: document.displayPath,
    before: document.version === undefined ? undefined : document.text,
    after: after.lines.text,
    hunks: exactHunks(document.lines, after.lines, kept),
  }));
  const wasObserved = await Promise.all(
    changes.map(({ document, source }) =>
      source === "file" || call.observations?.isCurrent(document, document.version!)
    ),
  );
  const ledgers = changes.map(({ document }) => transaction.ledger(document));
  call.signal?.throwIfAborted();

  let versions: string[] = [];
  if (changes.length) {
    const entries = () => changes.map((change, index) => toEntry(change, written[index].hunks));
    const files = changes.map(({ document }) => document);
    versions = await withFilesHeld(call, files, async () => {
      for (const document of files) {
        if (!await isUnchanged(call, document)) {
          throw new Conflict(document, files.map(({ path }) => path));
        }
      }
      const batch = undoes ?? pushBatch(transaction, entries());
      return await writeJournalled(call, transaction, changes, batch, !!undoes);
    });
  }
  if (undoes) dropBatch(transaction, undoes);
  trimBatches(transaction);

  const documents = changes.map((change, index) => {
    const { document, after } = change;
    carryOver(ledgers[index], transaction.agent, change, !!undoes);
    if (wasObserved[index]) call.observations?.record(document, versions[index]);
    const next = new Document(document, versions[index], after);
    transaction.ledger(next);
    return next;
  });
  return { result: reportChanges(call, changes, { transaction, documents }), written };
}

/** Moves a file's anchors on, and credits the agent with the text that it wrote. */
function carryOver(ledger: Ledger, agent: string, change: Change, isUndo: boolean): void {
  const { after, kept, identities, source } = change;
  const view = ledger.view(agent);
  const { current } = view;
  const hunks = source === "lines" ? hunksOf(change) : [];
  // Where old_string changed a part of an unseen line, the agent does not know the rest of it.
  const authored = seenRecords(view).map(({ known }) =>
    hunks.filter(({ oldLine, oldCount }) => firstMissing(known, oldLine) >= oldLine + oldCount)
  );
  const isOwn = !identities && (source === "lines" || isUndo);
  ledger.advance(identities ?? kept, after, isOwn ? agent : undefined);
  view.current = current;
  seenRecords(view).forEach((seen, index) => {
    if (source === "file") {
      seen.broken = [];
      addRange(seen.known, 1, after.lines.count + 1);
    }
    for (const { newLine, newCount } of authored[index]) {
      addRange(seen.known, newLine, newLine + newCount);
    }
  });
  if (source === "file") markRead(view, after.lines.count);
}

/** Whether a change would leave its file as it is. */
export function isIdle({ document, after }: Change): boolean {
  return document.version !== undefined && after.bom === document.content.bom &&
    after.lines.text === document.text;
}

async function restyle(call: Call, change: Change): Promise<Change> {
  const { lines, bom } = change.after;
  const { document } = change;
  const before = document.version === undefined ? undefined : document.text;
  const text = await call.transform?.(document, lines.text, { before, hunks: hunksOf(change) }) ??
    lines.text;
  if (text === lines.text) return change;
  const styled = new Lines(text);
  if (styled.count !== lines.count) return change;
  const realigned = exactHunks(lines, styled, [[1, 1, lines.count]])
    .reduce((sum, hunk) => sum + hunk.newCount, 0);
  return { ...change, after: new Content(styled, bom), realigned };
}

/** Refuses a read-only file, and a text that could not be read back, and so not undone. */
async function assertWritable(call: Call, { document, after: { lines } }: Change): Promise<void> {
  if (await call.files.isReadOnly?.(document)) {
    const message = `${document.displayPath} is read-only. Nothing was written. ` +
      "Change what it is made from, or ask the user whether to make it writable.";
    throw new Refusal("E_READ_ONLY", message);
  }
  const { text } = lines;
  // A character takes up to three bytes, so only a long text needs counting.
  const isLarge = 3 * text.length > LIMITS.fileBytes && Buffer.byteLength(text) > LIMITS.fileBytes;
  if (isLarge || lines.exceeds(LIMITS.fileLines)) throw tooLarge(document);
  if (text.slice(0, BINARY_SAMPLE).includes("\0")) {
    const message = `A NUL character would make ${document.displayPath} binary. ` +
      "Nothing was written. Write it as an escape, or use the shell.";
    throw new Refusal("E_NOT_TEXT", message);
  }
}

/** Writes every file or none, and returns their versions. Cancelling must not stop it halfway. */
async function writeJournalled(
  call: Call,
  transaction: Transaction,
  changes: readonly Change[],
  batch: string,
  isUndo: boolean,
): Promise<string[]> {
  const versions: string[] = [];
  try {
    transaction.own.writing = batch;
    transaction.save();
    // One file is replaced atomically; only several can be left half done by a power cut.
    if (changes.length > 1) await transaction.sync();
    for (const { document, after } of changes) {
      const version = await call.files.write(document, after.raw, document.version);
      if (version === undefined) throw new Conflict(document);
      versions.push(version);
    }
    return versions;
  } catch (cause) {
    const stuck = await restore(call, changes, versions);
    if (stuck.length) {
      const intact = changes.map(({ document }) => document.displayPath)
        .filter((path) => !stuck.includes(path));
      throw new Refusal(
        "E_PARTIAL_WRITE",
        `Writing failed (${messageOf(cause)}), and so did restoring. Changed: ${
          listPaths(stuck)
        }. ` +
          `Unchanged: ${listPaths(intact)}. ${call.remedies.undoPartialWrite}`,
        { cause },
      );
    }
    if (!isUndo) dropBatch(transaction, batch);
    throw cause;
  } finally {
    delete transaction.own.writing;
  }
}

/** Puts back the files that were written, and names those that could not be. */
async function restore(
  call: Call,
  changes: readonly Change[],
  versions: readonly string[],
): Promise<string[]> {
  const stuck: string[] = [];
  for (const [index, version] of versions.entries()) {
    const { document } = changes[index];
    const wasObserved = await call.observations?.isCurrent(document, document.version!);
    const restored = await call.files.write(document, document.content.raw, version)
      .catch(() => undefined);
    if (restored === undefined) stuck.push(document.displayPath);
    else if (wasObserved) call.observations?.record(document, restored);
  }
  return stuck;
}
