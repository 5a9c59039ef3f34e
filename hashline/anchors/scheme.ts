import type { Ranges } from "./ranges.ts";

/**
 * A way to hand out anchors and spell them. Inside the library an anchor is a number, its id. The
 * spellings are part of the stored format.
 */
export interface Scheme {
  /** Whether an id names one line in the whole conversation, and not just in its file. */
  readonly isGlobal: boolean;
  /**
   * Chooses the id for a new anchor.
   *
   * @param used The ids that the file has had.
   * @param cursor How many anchors the conversation has handed out.
   */
  nextId(used: Ranges, cursor: number): number;
  /** Spells an id. */
  spell(id: number): string;
  /** The id that a string spells, if any. */
  read(anchor: string): number | undefined;
  /** The ids that a string which spells none may be a typo of. */
  near(anchor: string): number[];
  /** The room to leave for any one of a conversation's first `count` anchors. */
  width(count: number): number;
}
