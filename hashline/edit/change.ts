/**
 * What a batch is made of. Every tool plans a list of these, and `commit` takes it to disk.
 *
 * All changes of a batch refer to the files as they were before it, so their order is free. A file
 * that is edited and moved has two changes, both of which name its old path.
 *
 * @module
 */

import type { FileTarget } from "../files.ts";
import type { Hunk } from "../results.ts";
import { BOM, Content } from "../text/content.ts";
import { Document } from "../text/document.ts";
import type { Lines } from "../text/lines.ts";
import { appendRun, hunksBetween, type Run } from "../text/runs.ts";
import type { Spliced } from "../text/splice_lines.ts";

/** One step of a batch. */
export type Change = TextChange | Move | Remove | Restore;

/** Creates a text file, or gives one a new text. */
export interface TextChange {
  kind: "create" | "modify";
  /** The version to replace; for a new file, a blank one. */
  document: Document;
  /** What replaces it. It is stored in the document's encoding. */
  after: Content;
  /** The lines that the change leaves, ascending in both versions. They may be restyled. */
  kept: Run[];
  /** The lines that keep their identity, when `kept` is only a diff's guess. */
  identities?: Run[];
  /** New lines that keep the identity of old ones, which `kept` leaves out. */
  moved?: MovedLines[];
  /**
   * Where the new text comes from: the agent, by `lines` or as a whole `file`, so that it knows the
   * text; or a `tool`, so that it does not.
   */
  source: "lines" | "file" | "tool";
  /** Lines that the transform rewrote. */
  realigned?: number;
  /** Lines that were inserted by items of their own, in order. They are reported apart. */
  insertions?: Hunk[];
  /** Occurrences that were replaced, where that count is reported in place of rows. */
  replacements?: number;
}

/** Lines that were moved or indented. */
export interface MovedLines {
  /** Where they were: the change's own document, or one that another change of the batch replaces. */
  from: Document;
  /** From lines of that document to lines of the new text, ordered by old line. */
  runs: Run[];
}

/** Gives a file or link another path, at which nothing may be. */
export interface Move {
  kind: "move";
  file: FileTarget;
  /** The version that was found. */
  version: string;
  to: FileTarget;
  /** What it holds, if it is text. */
  content?: Content;
}

/** Deletes a file or link. */
export interface Remove {
  kind: "remove";
  file: FileTarget;
  /** The version that was copied. */
  version: string;
  copy: Copy;
}

/** Creates a file or link from a copy. Only undo and redo plan this. */
export interface Restore {
  kind: "restore";
  file: FileTarget;
  copy: Copy;
  moved?: MovedLines[];
}

/** All that it takes to make a file or symbolic link again. */
export interface Copy {
  /** A file's bytes, or where a link points. */
  bytes: Uint8Array;
  isLink?: true;
  /** The permission bits, where they are known. */
  mode?: number;
  /** The bytes as text, if they are that. */
  content?: Content;
}

/** The change that splicing a document amounts to. */
export function toChange(
  document: Document,
  { lines, kept }: Spliced,
  source: TextChange["source"],
): TextChange {
  const kind = document.version === undefined ? "create" : "modify";
  const { bom } = document.content;
  if (bom || !lines.text.startsWith(BOM)) {
    return { kind, document, after: new Content(lines, bom), kept, source };
  }
  // The text's first character will be read back as the file's byte-order mark.
  const after = Content.of(lines.text);
  return { kind, document, after, kept: after.lines.count ? kept : [], source };
}

/** Whether a change writes a text. */
export function isTextChange(change: Change): change is TextChange {
  return change.kind === "create" || change.kind === "modify";
}

/** Whether a change would leave its file as it is. */
export function isIdle(change: Change): boolean {
  if (change.kind === "move") return change.file.path === change.to.path;
  if (change.kind !== "modify") return false;
  const { document, after } = change;
  return after.bom === document.content.bom && after.lines.text === document.text;
}

/** The file that a change starts from, or creates. */
export function fileOf(change: Change): FileTarget {
  const { path, displayPath } = isTextChange(change) ? change.document : change.file;
  return { path, displayPath };
}

/** Every path that a change touches. */
export function filesOf(change: Change): FileTarget[] {
  return change.kind === "move" ? [fileOf(change), change.to] : [fileOf(change)];
}

/** The path at which a change puts a file, which must be free by then. */
export function destinationOf(change: Change): FileTarget | undefined {
  if (change.kind === "move") return change.to;
  return change.kind === "create" || change.kind === "restore" ? fileOf(change) : undefined;
}

/** The text that a change replaces or deletes, from which lines can have moved. */
export function replacedBy(change: Change): Document | undefined {
  if (change.kind === "modify") return change.document;
  if (change.kind !== "remove" || !change.copy.content) return undefined;
  return new Document(change.file, change.version, change.copy.content);
}

/** The lines that arrive by a change. */
export function movedBy(change: Change): MovedLines[] {
  return change.kind === "move" || change.kind === "remove" ? [] : change.moved ?? [];
}

/** The stretches that were replaced. */
export function hunksOf({ document, after, kept }: TextChange): Hunk[] {
  return hunksBetween(kept, document.lines.count, after.lines.count);
}

/** The stretches whose bytes differ, which adds restyled lines and changed endings. */
export function exactHunks(before: Lines, after: Lines, kept: readonly Run[]): Hunk[] {
  const isSame = (from: number, to: number, count: number) =>
    before.span(from, count) === after.span(to, count);
  const same: Run[] = [];
  for (const [from, to, count] of kept) {
    if (isSame(from, to, count)) appendRun(same, from, to, count);
    else {
      for (let at = 0; at < count; at++) {
        if (isSame(from + at, to + at, 1)) appendRun(same, from + at, to + at, 1);
      }
    }
  }
  return hunksBetween(same, before.count, after.count);
}
