/**
 * The next steps that end some messages, each a whole sentence. A host that offers the client as a
 * tool replaces them with ones that name its tools and their arguments.
 */
export interface LspRemedies {
  /** Follows "hover needs a file." and "2 more projects are left out." */
  giveFile: string;
  /** Follows "symbols needs a file." */
  giveFileOrSymbol: string;
  /** Follows "rename needs a new name." */
  giveNewName: string;
  /** Follows '"two words" is not a valid name.' */
  giveBareName: string;
  /** Follows "Only 100 of 900 files were checked: the latest to change, and their importers." */
  checkFewerFiles: string;
  /** Follows 'Over 2000 files hold "id", too many to be sure of a whole rename.' */
  renameAnotherWay: string;
  /** Follows "Errors are unknown: tsc has not answered yet." */
  awaitErrors: string;
}

/** The next steps in the library's own terms. */
export const DEFAULT_LSP_REMEDIES: LspRemedies = {
  giveFile: "Give a path.",
  giveFileOrSymbol: "Give a path, or a symbol to search the workspace for.",
  giveNewName: "Give newName.",
  giveBareName: "Give the new name alone.",
  checkFewerFiles: "Give the path of a file or a smaller folder, or run the compiler.",
  renameAnotherWay: "Rewrite its uses by pattern, or edit them.",
  awaitErrors: "They follow with a later result, or ask for diagnostics.",
};
