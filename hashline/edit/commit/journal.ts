/**
 * The record of a batch, saved before its first write. It is both the crash journal and the undo
 * step.
 *
 * An undo is a batch too. Once it is whole, its record becomes the redo step, and the other way
 * round. Any batch that is cut short, even an undo, stays as an undo step of what it did write.
 *
 * @module
 */

import type { Call } from "../../call.ts";
import type { FileTarget } from "../../files.ts";
import { LIMITS } from "../../limits.ts";
import { nameSome } from "../../name_some.ts";
import type { Transaction } from "../../state/transaction.ts";
import { type Entry, type FirstEntry, upgradeEntry } from "./entry.ts";
import { copyIfPossible, hashOf, inspect } from "../file_changes.ts";

/** The record `batch:N`. */
export interface Step {
  /** The name of the call that first made these changes. */
  label: string;
  /** In the order in which they are written. */
  entries: Entry[];
  /** The folders that they create, each after its parent. */
  folders: string[];
  /** The key of the step that this one reverses, until it is whole. */
  reverses?: string;
}

/** A step, unless it was dropped to save room. */
export function readStep(transaction: Transaction, key: string): Step | undefined {
  const stored = transaction.get<Step | FirstEntry[]>(key);
  if (!Array.isArray(stored)) return stored;
  return { label: "change", entries: stored.map(upgradeEntry), folders: [] };
}

/** Puts a step on the agent's undo stack, marks it as being written, and returns its key. */
export function beginStep(transaction: Transaction, step: Step): string {
  const key = `batch:${transaction.conversation.batches++}`;
  transaction.set(key, step);
  transaction.own.undo.push(key);
  transaction.own.writing = key;
  return key;
}

/** Files a step that is wholly on disk. */
export function finishStep(transaction: Transaction, key: string): void {
  const { own } = transaction;
  const { reverses } = readStep(transaction, key)!;
  endWriting(transaction);
  if (reverses === undefined) {
    for (const undone of own.redo ?? []) dropStep(transaction, undone);
  } else {
    if (own.undo.includes(reverses)) {
      own.undo = own.undo.filter((other) => other !== key);
      own.redo = [...own.redo ?? [], key];
    }
    dropStep(transaction, reverses);
    delete transaction.get<Step>(key)!.reverses;
  }
  for (const oldest of own.undo.slice(0, -LIMITS.undoLevels)) dropStep(transaction, oldest);
}

/** Cuts a step down to the entries that are on disk, which may be none. */
export function abandonStep(transaction: Transaction, key: string, entries: Entry[]): void {
  endWriting(transaction);
  if (entries.length === 0) return dropStep(transaction, key);
  const { label, folders } = readStep(transaction, key)!;
  transaction.set<Step>(key, { label, entries, folders });
}

/** Forgets a step. */
export function dropStep(transaction: Transaction, key: string): void {
  const { own } = transaction;
  own.undo = own.undo.filter((other) => other !== key);
  own.redo &&= own.redo.filter((other) => other !== key);
  transaction.set(key, undefined);
}

function endWriting({ own }: Transaction): void {
  delete own.writing;
  delete own.stage;
}

/** Every path that an entry touches. */
export function pathsOf(entry: Entry): string[] {
  return entry.kind === "move" ? [entry.path, entry.to.path] : [entry.path];
}

/**
 * Where the stage that begins at `start` ends: at the first entry that touches a path again. After a
 * crash, the files alone tell which entries of one stage were written, so only the stage's start
 * needs saving.
 */
export function endOfStage(entries: readonly Entry[], start: number): number {
  const touched = new Set<string>();
  for (let index = start; index < entries.length; index++) {
    const paths = pathsOf(entries[index]);
    if (paths.some((path) => touched.has(path))) return index;
    for (const path of paths) touched.add(path);
  }
  return entries.length;
}

/** How an entry's file stands. */
export type Progress = "written" | "as before" | "changed since";

/** Looks at the disk for an entry that may or may not have been written. */
export async function progressOf(call: Call, entry: Entry): Promise<Progress> {
  if (entry.kind === "move") {
    const [from, to] = [await inspect(call, entry), await inspect(call, entry.to)];
    // Where case is ignored, both spellings find the file, and renaming it back is harmless.
    if (to && (!from || from.version === to.version)) return "written";
    return from && !to ? "as before" : "changed since";
  }
  const hash = await hashAt(call, entry);
  if (hash === ("after" in entry ? entry.after : undefined)) return "written";
  return hash === ("before" in entry ? entry.before : undefined) ? "as before" : "changed since";
}

async function hashAt(call: Call, file: FileTarget): Promise<string | undefined> {
  const info = await inspect(call, file);
  if (!info) return undefined;
  const copy = await copyIfPossible(call, file, info);
  return copy ? hashOf(copy) : "something else";
}

/** Names the files of entries in a message, without letting a huge batch flood it. */
export function listFiles(entries: readonly Entry[]): string {
  const names = entries.map((entry) => {
    if (entry.kind === "move") return `${entry.displayPath} (move to ${entry.to.displayPath})`;
    return entry.kind === "remove" ? `${entry.displayPath} (deletion)` : entry.displayPath;
  });
  return nameSome(names, 100);
}
