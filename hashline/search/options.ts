/** Where and how to search. */
export interface GrepOptions {
  /** A file or folder; by default the workspace. */
  path?: string;
  /** A glob that file names must match, such as `*.{ts,tsx}`. */
  include?: string;
  /** Whether the pattern is plain text. */
  literal?: boolean;
  /** Whether case is ignored. */
  ignoreCase?: boolean;
  /** A label such as `gbk`, for the files that are not UTF-8. It is remembered for those. */
  encoding?: string;
  /** Lines to show on each side of a hit; at most 100. */
  context?: number;
  /** Lines to show before a hit, in place of `context`. */
  before?: number;
  /** Lines to show after a hit, in place of `context`. */
  after?: number;
  /** Whether to show each hit's whole declaration, as far as the result has room. */
  expand?: boolean;
  /** Whether a search with few hits names their declarations, and shows a definition whole. */
  explain?: boolean;
  /** Whether to give only each file's path and its count of hits. */
  filesOnly?: boolean;
  /** The most hits to show, up to 100; with `filesOnly`, the most files. */
  limit?: number;
  /** Hits to pass over; with `filesOnly`, files. */
  skip?: number;
}
