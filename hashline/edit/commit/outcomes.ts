/**
 * Sums up changes by file, for reports and checks. An edit and a move of one file are one outcome,
 * and so are its edits in several undo steps.
 *
 * @module
 */

import type { FileTarget } from "../../files.ts";
import type { Hunk } from "../../results.ts";
import type { Content } from "../../text/content.ts";
import { commonLines } from "../../text/diff.ts";
import { Lines } from "../../text/lines.ts";
import type { Run } from "../../text/runs.ts";
import {
  type Change,
  fileOf,
  isTextChange,
  movedBy,
  type MovedLines,
  type TextChange,
} from "../change.ts";

/** A file at one moment. */
export interface FileState extends FileTarget {
  /** Absent unless it is text. */
  content?: Content;
}

/** What became of one file. */
export interface Outcome {
  /** Absent for a new file. */
  before?: FileState;
  /** Absent for a deleted file. */
  after?: FileState;
  /** The lines that stayed, where one change says so. */
  kept?: Run[];
  /** Who wrote the text, if it was written. */
  source?: TextChange["source"];
  realigned?: number;
  replacements?: number;
  insertions?: Hunk[];
  /** Lines that arrived by a move or an indent. */
  moved: number;
  /** Where they came from. */
  arrivals: MovedLines[];
}

const NO_LINES = new Lines("");

/** The lines of a file, of which a missing or binary one has none. */
export function linesOf(state: FileState | undefined): Lines {
  return state?.content?.lines ?? NO_LINES;
}

/** The lines that an outcome leaves as they were. */
export function keptIn(outcome: Outcome): Run[] {
  const [before, after] = [linesOf(outcome.before), linesOf(outcome.after)];
  if (before === after) return before.count ? [[1, 1, before.count]] : [];
  if (before.count === 0 || after.count === 0) return [];
  return outcome.kept ??= commonLines(before.slice(), after.slice());
}

/** The outcomes of changes that are made one after another. */
export class Outcomes {
  readonly #all: Outcome[] = [];
  /** By the path at which each file is now. */
  readonly #living = new Map<string, Outcome>();

  constructor(changes: readonly Change[] = []) {
    for (const change of changes) this.add(change);
  }

  /** In order of first mention, without the files that end as they began. */
  list(): Outcome[] {
    return this.#all.filter(({ before, after, source }) =>
      before?.path !== after?.path ||
      (!!source && !!after && before?.content?.byteHash !== after.content?.byteHash)
    );
  }

  /** Adds the next change. */
  add(change: Change): void {
    const file = fileOf(change);
    const outcome = this.#living.get(file.path) ?? this.#begin(change);
    this.#living.delete(file.path);
    if (isTextChange(change)) {
      outcome.after = { ...file, content: change.after };
      outcome.kept = outcome.source ? undefined : change.kept;
      outcome.source = change.source;
      outcome.realigned = change.realigned;
      outcome.replacements = change.replacements;
      outcome.insertions = change.insertions;
      // A file that undo has just moved back may not have been readable under its other name.
      if (outcome.before) outcome.before.content ??= change.document.content;
    } else if (change.kind === "move") {
      outcome.after = { ...change.to, content: outcome.after?.content };
    } else if (change.kind === "restore") outcome.after = { ...file, content: change.copy.content };
    else delete outcome.after;
    for (const { runs } of movedBy(change)) for (const run of runs) outcome.moved += run[2];
    outcome.arrivals.push(...movedBy(change));
    if (outcome.after) this.#living.set(outcome.after.path, outcome);
  }

  #begin(change: Change): Outcome {
    const file = fileOf(change);
    let before: FileState | undefined;
    if (change.kind === "modify") before = { ...file, content: change.document.content };
    if (change.kind === "move") before = { ...file, content: change.content };
    if (change.kind === "remove") before = { ...file, content: change.copy.content };
    const outcome = { before, after: before, moved: 0, arrivals: [] };
    this.#all.push(outcome);
    return outcome;
  }
}
