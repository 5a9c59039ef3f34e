/**
 * What a structural search and rewrite return. Both are strict JSON.
 *
 * @module
 */
import type { ChangeResult, GrepResult } from "../results.ts";

/** A page of structural matches. `totalHits` counts matches, of which a line can hold several. */
export interface AstGrepResult extends GrepResult {
  /** Set when the search stopped early, so that the totals are lower bounds. */
  atLeast?: true;
}

/** What a structural rewrite changed. */
export interface AstEditResult extends ChangeResult {
  /** Matches that were rewritten. */
  rewritten: number;
  /** Matches that were left as they were. The notices say where and why. */
  left: number;
}
