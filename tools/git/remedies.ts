import type { GitRemedies } from "../../git/mod.ts";

/** The next steps, in the library's messages, that name a tool's argument. */
export const REMEDIES: GitRemedies = {
  nameRepository: "Name a folder in a repository with `repo`.",
  useInnerRepository: "Set `repo` to its folder, and give paths from there.",
  allowEmptyCommit: "Set `allow_empty`, or reset it away.",
  undoReset: "To restore the state before a reset, use `undo`.",
};
