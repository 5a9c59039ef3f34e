/** Replaces the text between two UTF-16 offsets. */
export interface Splice {
  /** Where the replaced text begins. */
  start: number;
  /** Where it ends, exclusive. */
  end: number;
  /** What replaces it. In a file, its line breaks take the file's own ending. */
  text: string;
  /** The line whose ending an insertion takes; by default the one at `start`. */
  endingOf?: number;
}

/**
 * Applies splices to a string, exactly as they are written.
 *
 * @example Usage
 * ```ts
 * import assert from "node:assert/strict";
 *
 * assert.equal(spliceText("let a;", [{ start: 0, end: 3, text: "const" }]), "const a;");
 * ```
 *
 * @param splices In ascending order, and not overlapping.
 */
export function spliceText(text: string, splices: Iterable<Splice>): string {
  let result = "";
  let copiedTo = 0;
  for (const splice of splices) {
    result += text.slice(copiedTo, splice.start) + splice.text;
    copiedTo = splice.end;
  }
  return result + text.slice(copiedTo);
}
