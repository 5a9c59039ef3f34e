/**
 * The record of a batch, saved before its first write. It is both the crash journal and the undo
 * step.
 *
 * @module
 */

import { invertRuns, type Run } from "../text/runs.ts";
import { type Call, openDocument } from "../call.ts";
import type { FileTarget } from "../files.ts";
import { LIMITS } from "../limits.ts";
import { nameSome } from "../name_some.ts";
import type { Hunk } from "../results.ts";
import type { Transaction } from "../state/transaction.ts";
import { Content } from "../text/content.ts";
import type { Document } from "../text/document.ts";
import { Lines } from "../text/lines.ts";
import { spliceText } from "../text/splice.ts";
import type { Change } from "./change.ts";

/** How to reverse one file's change. A record `batch:N` is a list of these. */
export interface Entry extends FileTarget {
  /** Hash of the content before the change. */
  before: string;
  /** Hash of the content after it. */
  after: string;
  /** Whether the earlier content had a byte-order mark. */
  bom: boolean;
  created: boolean;
  /** Stretches of the later text, and the earlier text of each. */
  patches: [start: number, end: number, earlier: string][];
  kept: Run[];
  identities?: Run[];
}

/** Describes a change whose bytes differ in `hunks`. */
export function toEntry(change: Change, hunks: readonly Hunk[]): Entry {
  const { document, after, kept, identities } = change;
  const { path, displayPath, lines, content } = document;
  return {
    path,
    displayPath,
    before: content.hash,
    after: after.hash,
    bom: content.bom,
    created: document.version === undefined,
    patches: hunks.map(({ oldLine, oldCount, newLine, newCount }) => [
      after.lines.start(newLine),
      after.lines.start(newLine + newCount),
      lines.text.slice(lines.start(oldLine), lines.start(oldLine + oldCount)),
    ]),
    kept,
    identities,
  };
}

/** The change that reverses an entry, given the file as that entry left it. */
export function reverse(entry: Entry, document: Document): Change {
  const splices = entry.patches.map(([start, end, text]) => ({ start, end, text }));
  return {
    document,
    after: new Content(new Lines(spliceText(document.text, splices)), entry.bom),
    kept: invertRuns(entry.kept),
    identities: entry.identities && invertRuns(entry.identities),
    source: "tool",
  };
}

/** Puts a batch on the agent's undo stack, and returns its key. */
export function pushBatch(transaction: Transaction, entries: Entry[]): string {
  const key = `batch:${transaction.conversation.batches++}`;
  transaction.set(key, entries);
  transaction.own.undo.push(key);
  return key;
}

/** Forgets a batch. */
export function dropBatch(transaction: Transaction, key: string): void {
  transaction.own.undo = transaction.own.undo.filter((other) => other !== key);
  transaction.set(key, undefined);
}

/** Forgets the batches that have sunk below the last undo level. */
export function trimBatches(transaction: Transaction): void {
  for (const key of transaction.own.undo.slice(0, -LIMITS.undoLevels)) dropBatch(transaction, key);
}

/** Looks into a batch or undo that a crash cut short, and leaves the agent a notice of it. */
export async function recover(call: Call, transaction: Transaction): Promise<void> {
  const { own } = transaction;
  if (own.writing === undefined) return;
  const states = {
    written: [] as string[],
    "as before": [] as string[],
    "changed since": [] as string[],
  };
  for (const entry of transaction.get<Entry[]>(own.writing) ?? []) {
    const hash = (await openDocument(call, entry).catch(() => undefined))?.content.hash;
    const isAsBefore = hash === entry.before || (entry.created && hash === undefined);
    const state = hash === entry.after ? "written" : isAsBefore ? "as before" : "changed since";
    states[state].push(entry.displayPath);
  }
  const isUndone = states.written.length + states["changed since"].length === 0;
  const summary = Object.entries(states).filter(([, paths]) => paths.length)
    .map(([state, paths]) => `${state}: ${listPaths(paths)}`).join("; ");
  own.notices.push(
    `A crash cut short your last change. Files ${summary}.` +
      (isUndone ? "" : ` ${call.remedies.undoAfterCrash}`),
  );
  if (isUndone) dropBatch(transaction, own.writing);
  delete own.writing;
}

/** Names paths in a message, without letting a huge batch flood it. */
export function listPaths(paths: readonly string[]): string {
  return nameSome(paths, 100);
}
