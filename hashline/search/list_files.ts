import type { Searcher } from "./ripgrep.ts";
import { Scope, type ScopeOptions } from "./scope.ts";

/** Which files to list. */
export interface ListOptions extends ScopeOptions {
  /** Further arguments for ripgrep, such as `--word-regexp`. A `--type` would widen `include`. */
  args?: readonly string[];
  /** Literal text that a file must hold. Binary files that hold it are listed too. */
  containing?: string;
  /** Told what a result must say of files that fit but were withheld. */
  onNotice?: (notice: string) => void;
  /** What those notices say follows for them, such as "left unchanged". */
  consequence?: string;
}

/** The absolute paths, sorted, of the files that a search would reach. */
export async function listFiles(searcher: Searcher, options: ListOptions = {}): Promise<string[]> {
  const { args = [], containing, onNotice } = options;
  const mode = containing
    ? ["--files-with-matches", "--binary", "--fixed-strings", `--regexp=${containing}`]
    : ["--files"];
  const scope = new Scope(searcher, options);
  const paths = await scope.list([...mode, ...args]);
  for (const notice of scope.describeWithheld(options.consequence)) onNotice?.(notice);
  return paths;
}
