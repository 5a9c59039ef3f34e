/**
 * The values of the hashline tools. Each, as a JSON string, is also its call's card data.
 *
 * @module
 */
import type {
  ChangeResult,
  GrepResult,
  ReadManyResult,
  ReadResult,
} from "../../hashline/results.ts";

export type * from "../../hashline/results.ts";

/** Each tool's value, by its name. */
export interface HashlineValues {
  /** A page, a declaration or an outline. */
  read: ReadResult | ReadManyResult;
  /** A page of hits. */
  grep: GrepResult;
  /** What a batch changed. */
  edit: ChangeResult;
  /** What a write changed. */
  write: ChangeResult;
  /** What an undo changed. */
  undo_last_edit: ChangeResult;
}
