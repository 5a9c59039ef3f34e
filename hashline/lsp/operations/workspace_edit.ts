/** Reads the protocol's workspace edits. Nothing here writes. */
import { resolve } from "node:path";
import type { TextEdit, WorkspaceEdit } from "vscode-languageserver-protocol";
import { LspError } from "../errors.ts";
import { toPath } from "../server/positions.ts";

/** Edits to one file, all measured against the text that earlier parts have left. */
export interface FileEdits {
  kind: "edit";
  path: string;
  /** The version of the open file that the server had in mind, if it says. */
  version?: number;
  edits: TextEdit[];
}

/**
 * Something done to a whole file or folder. If it is `optional`, it is skipped where its
 * destination exists, or where what it deletes does not.
 */
export type FileOperation =
  | { kind: "create"; path: string; optional?: boolean }
  | { kind: "rename"; path: string; to: string; optional?: boolean }
  | { kind: "delete"; path: string; optional?: boolean; recursive?: boolean };

/** One part of a workspace edit. Each sees the files as the parts before it have left them. */
export type EditPart = FileEdits | FileOperation;

/** The error for a change that cannot be applied whole. */
export function refuseEdit(cause: string): LspError {
  return new LspError(
    "E_LSP_EDIT",
    `${cause}; nothing was written. Make this change by other means.`,
  );
}

/**
 * The parts of a workspace edit, in order.
 *
 * @throws {LspError} If one holds a snippet, or reaches anything but a local file.
 */
export function toEditParts({ documentChanges, changes }: WorkspaceEdit): EditPart[] {
  // Where both are present, the protocol prefers `documentChanges`.
  const parts = documentChanges?.map(toEditPart) ??
    Object.entries(changes ?? {})
      .map(([uri, edits]): EditPart => ({ kind: "edit", path: pathOf(uri), edits }));
  return parts.filter((part) => part.kind !== "edit" || part.edits.length > 0);
}

/** Whether a part changes text, rather than a whole file. */
export function isFileEdits(part: EditPart): part is FileEdits {
  return part.kind === "edit";
}

function toEditPart(change: NonNullable<WorkspaceEdit["documentChanges"]>[number]): EditPart {
  if (!("kind" in change)) {
    const { textDocument: { uri, version }, edits } = change;
    if (!edits.every((edit) => "newText" in edit)) throw refuseEdit("The change holds a snippet");
    return { kind: "edit", path: pathOf(uri), version: version ?? undefined, edits };
  }
  if (change.kind === "delete") {
    const { ignoreIfNotExists: optional, recursive } = change.options ?? {};
    return { kind: "delete", path: pathOf(change.uri), optional, recursive };
  }
  // `overwrite` outranks `ignoreIfExists`. No file is ever overwritten, so it leads to a refusal.
  const optional = change.options?.ignoreIfExists && !change.options.overwrite;
  return change.kind === "create"
    ? { kind: "create", path: pathOf(change.uri), optional }
    : { kind: "rename", path: pathOf(change.oldUri), to: pathOf(change.newUri), optional };
}

function pathOf(uri: string): string {
  const path = toPath(uri);
  if (path === undefined) throw refuseEdit(`The change reaches ${uri}, which is not a local file`);
  return resolve(path);
}
