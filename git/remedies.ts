/**
 * The next steps that depend on how the library is offered.
 *
 * @module
 */

/**
 * Whole sentences that end an error or a warning. The defaults speak to a programmer; a host that
 * offers the operations as tools replaces them with sentences that name its own arguments.
 */
export interface GitRemedies {
  /** Follows the news that a folder is missing, or in no repository. */
  nameRepository: string;
  /** Follows the news that a path is in a submodule, or in another repository within this one. */
  useInnerRepository: string;
  /** Follows the news that an amended commit would change nothing. */
  allowEmptyCommit: string;
  /** Follows the mention of a reset's snapshot, and says how to go back to it. */
  undoReset: string;
}

/** The remedies that apply unless others are given. */
export const DEFAULT_REMEDIES: Readonly<GitRemedies> = {
  nameRepository: "Open a folder that is in a repository.",
  useInnerRepository: "Open its folder as a repository, and give paths from there.",
  allowEmptyCommit: "Set `allowEmpty`, or reset it away.",
  undoReset: "To restore the state before a reset, call `undoReset`.",
};
