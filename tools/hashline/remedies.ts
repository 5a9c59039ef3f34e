/**
 * The next steps, in the libraries' messages, that name a tool or one of its arguments.
 *
 * @module
 */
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
