/**
 * The next steps, in the libraries' messages, that name a tool or one of its arguments.
 *
 * @module
 */
import type { LspRemedies } from "../../hashline/lsp/mod.ts";
import type { Remedies } from "../../hashline/mod.ts";

/** For the workspace. */
export const REMEDIES: Remedies = {
  listFolder: "List it with glob, or search it with grep.",
  restoreDroppedLines: "undo_last_edit restores them.",
  undoPartialWrite: "Remove the cause, then call undo_last_edit.",
  undoAfterCrash: "undo_last_edit restores the written ones.",
  revertAnotherWay:
    "Revert your lines with edit, or name another file_path to undo an earlier call.",
};

/** For the language servers' client. */
export const LSP_REMEDIES: LspRemedies = {
  giveFile: "Give file_path.",
  giveFileOrSymbol: "Give file_path, or a symbol to search the workspace for.",
  giveNewName: "Give new_name.",
  giveBareName: "Give the new name alone in new_name.",
  checkFewerFiles: "Give a file or a smaller folder in file_path, or run the compiler.",
  renameAnotherWay: "Use ast_edit or edit.",
  awaitErrors: "They follow with a later result, or ask lsp for diagnostics.",
};
