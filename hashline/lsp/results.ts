/**
 * What is asked of a language server, and what comes back. Every result is strict JSON.
 *
 * @module
 */
import type { ChangeResult, FileRows } from "../results.ts";

/** Every operation. */
export const LSP_OPERATIONS = [
  "definition",
  "type_definition",
  "implementation",
  "references",
  "hover",
  "symbols",
  "callers",
  "diagnostics",
  "rename",
  "rename_file",
  "code_actions",
  "format",
] as const;

/** The name of an operation. */
export type LspOperation = typeof LSP_OPERATIONS[number];

/** A question, or a change to make. */
export interface LspRequest {
  /** What to do. */
  operation: LspOperation;
  /**
   * The file, unless a `distinct` anchor names it. `diagnostics`, and `symbols` with a `symbol`,
   * also take a folder or nothing.
   */
  path?: string;
  /** The marker of the line that holds the symbol. Needed where the name alone is ambiguous. */
  anchor?: string;
  /** A name as it is written. `name#2` is its second occurrence on the line. */
  symbol?: string;
  /** For `rename`, the name. For `rename_file`, a path, or a bare name within the same folder. */
  newName?: string;
  /** For `code_actions`: the title of the one to apply, or a part that only it has. */
  action?: string;
  /** Rows to pass over. */
  skip?: number;
}

/** The answer to a question. */
export interface LspAnswer {
  /** Tells it from a change. */
  kind: "answer";
  /** What was asked. */
  operation: LspOperation;
  /** A page of the lines found, by file. A diagnostic's message is its row's `note`. */
  files: FileRows[];
  /** Lines found in all files. */
  totalLines: number;
  /** Files that hold one. */
  totalFiles: number;
  /** Lines passed over before this page, when it is not the first. */
  skip?: number;
  /** The `skip` that gives the next page, when there is one. */
  nextSkip?: number;
  /** For `hover`: the type and documentation. Empty if there are none. */
  text?: string;
  /** For `code_actions`: the titles, fixes first. */
  actions?: string[];
  /** For `diagnostics`: files that the server reported on, and what it found in them. */
  checked?: { files: number; errors: number; warnings: number };
  /** Errors from earlier writes that had not arrived in time. Each row's `note` is the message. */
  problems: FileRows[];
  /** How many such errors there are, when there are some. */
  totalProblems?: number;
  /** Facts that the reader must know. */
  notices: string[];
}

/** The outcome of `rename`, `rename_file`, `format`, or `code_actions` with an `action`. */
export interface LspChange extends ChangeResult {
  /** Tells it from an answer. */
  kind: "change";
  /** What was asked. */
  operation: LspOperation;
  /** For a rename: the name that was given. */
  newName?: string;
}

/** The part of an answer that comes from the operation itself. */
export type AnswerBody = Omit<LspAnswer, "kind" | "operation" | "problems">;

/** What an operation returns. */
export type LspResult = LspAnswer | LspChange;

/** Whether a request may change files. */
export function isChange({ operation, action }: Pick<LspRequest, "operation" | "action">): boolean {
  return isRename({ operation }) || operation === "format" ||
    operation === "code_actions" && Boolean(action);
}

/** Whether a request gives a symbol or a file a new name. */
export function isRename({ operation }: Pick<LspRequest, "operation">): boolean {
  return operation === "rename" || operation === "rename_file";
}
