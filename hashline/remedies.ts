/**
 * The next steps that end some messages, each a whole sentence. A host that offers the workspace as
 * tools replaces them with ones that name its tools and their arguments.
 */
export interface Remedies {
  /** Follows "src is a folder." */
  listFolder: string;
  /** Follows "This dropped 12 lines that you had not been shown." */
  restoreDroppedLines: string;
  /** Follows the lists of changed and unchanged files, when a write failed halfway. */
  undoPartialWrite: string;
  /** Follows the list of files that a change had written before a crash. */
  undoAfterCrash: string;
  /** Follows "a.ts has changed since your edit, and undo would overwrite that." */
  revertAnotherWay: string;
}

/** The next steps in the library's own terms. */
export const DEFAULT_REMEDIES: Remedies = {
  listFolder: "Name a file in it, or search it with grep.",
  restoreDroppedLines: "Undo restores them.",
  undoPartialWrite: "Remove the cause, then undo.",
  undoAfterCrash: "Undo restores the written ones.",
  revertAnotherWay: "Revert your lines with edit, or name another file to undo an earlier call.",
};
