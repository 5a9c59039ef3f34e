/**
 * The places where other code joins the workspace.
 *
 * @module
 */

import type { FileTarget } from "./files.ts";
import type { Hunk } from "./results.ts";
import type { Document } from "./text/document.ts";
import type { Lines } from "./text/lines.ts";

/**
 * Restyles a file's new text before it is written, for instance by aligning tables. It must keep
 * the number of lines, as each line keeps its identity; any other answer is ignored. `change`
 * tells what the file held, and which lines of `text` the call wrote.
 */
export type Transform = (
  file: FileTarget,
  text: string,
  change: Pick<WrittenFile, "before" | "hunks">,
) => string | Promise<string>;

/** A file that was just written. Texts have no byte-order mark. */
export interface WrittenFile extends FileTarget {
  /** The earlier text; absent for a new file. */
  before?: string;
  /** The text on disk. */
  after: string;
  /** The same two texts as lines, where those are at hand. They save scanning a long file again. */
  lines?: { before: Lines; after: Lines };
  /** Every stretch that differs, in order. */
  hunks: Hunk[];
  /** The absolute path at which it was, if it has moved. */
  movedFrom?: string;
}

/** An error on one line. */
export interface Problem {
  /** Absolute path of the file, which need not be one that was written. */
  path: string;
  /** The line, from 1. */
  line: number;
  /** What is wrong, in a few words. */
  message: string;
  /** Set when only a grammar says so. A language server's verdict on the file outranks it. */
  isGuess?: true;
}

/** What a check found. Silence means that it found nothing. */
export interface Findings {
  /** New errors. */
  problems?: Problem[];
  /** The files that a compiler has judged. What other checks only guess about them is dropped. */
  compiled?: string[];
  /** Anything else to say, such as that a file could not be checked. */
  notices?: string[];
}

/**
 * Looks at written and moved text files; `removed` are the absolute paths that other files have left.
 * The change stands whatever it finds, and even if it throws.
 */
export interface Check {
  (
    files: WrittenFile[],
    signal?: AbortSignal,
    removed?: string[],
    writing?: Promise<unknown>,
  ): Promise<Findings>;
  /**
   * Set if it never looks at the disk. It may then be started while the files are still being
   * written, and is given `writing`. If that rejects, its findings are dropped.
   */
  needsOnlyTexts?: boolean;
}

/** A declaration or heading. Lines start at 1 and ends are inclusive. */
export interface Declaration {
  /** Its own name. */
  name: string;
  /** The names from the outermost container down to its own. */
  path: string[];
  /** Such as `class` or `method`. */
  kind: string;
  /** Where its comment or decorators begin; `line` when it has none. */
  commentLine: number;
  /** The line that names it. */
  line: number;
  /** Its last line. */
  endLine: number;
  /** Containers around it. */
  depth: number;
  /** Whether it is left out of the outline, although it can be read by name. */
  local?: boolean;
  /** Whether it shares a statement or a line with other code, so that its lines are not its own. */
  entangled?: boolean;
  /** Whether some of it did not parse, so that declarations in it may be missing. */
  hasErrors?: boolean;
  /** Whether the parser and the indentation disagree on its lines, which are then only a guess. */
  misread?: boolean;
}

/** Lists a file's declarations in order, or gives `undefined` for a language it does not know. */
export type Outliner = (
  document: Document,
  signal?: AbortSignal,
) => Promise<Declaration[] | undefined>;

/**
 * Lists the lines of a file that begin inside a string, or gives `undefined` for a language it does
 * not know.
 */
export type StringFinder = (
  document: Document,
  signal?: AbortSignal,
) => Promise<number[] | undefined>;

/** Keeps a host informed of the files that the agent reads and changes. */
export interface Observations {
  /** Told before a file is created, changed, moved or deleted. If it throws, nothing is written. */
  announce?(file: FileTarget): Promise<void>;
  /** Told that the agent has read or left this version, or that the file is missing. */
  record(file: FileTarget, version: string | undefined): void;
}
