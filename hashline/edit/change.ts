import { appendRun, hunksBetween, type Run } from "../text/runs.ts";
import type { Hunk } from "../results.ts";
import { BOM, Content } from "../text/content.ts";
import type { Document } from "../text/document.ts";
import type { Lines } from "../text/lines.ts";
import type { Spliced } from "../text/splice_lines.ts";

/** One file's part in a batch, from its planning to its report. */
export interface Change {
  /** The version to replace. */
  document: Document;
  /** What replaces it. */
  after: Content;
  /** The lines that the change leaves, ascending in both versions. They may be restyled. */
  kept: Run[];
  /** The lines that keep their identity, when `kept` is only a diff's guess. */
  identities?: Run[];
  /**
   * Where the new text comes from: the agent, by `lines` or as a whole `file`, so that it knows the
   * text; or a `tool`, so that it does not.
   */
  source: "lines" | "file" | "tool";
  /** Lines that the transform rewrote. */
  realigned?: number;
}

/** The change that splicing a document amounts to. */
export function toChange(
  document: Document,
  { lines, kept }: Spliced,
  source: Change["source"],
): Change {
  const { bom } = document.content;
  if (bom || !lines.text.startsWith(BOM)) {
    return { document, after: new Content(lines, bom), kept, source };
  }
  // The text's first character will be read back as the file's byte-order mark.
  const after = Content.of(lines.text);
  return { document, after, kept: after.lines.count ? kept : [], source };
}

/** The stretches that were replaced. */
export function hunksOf({ document, after, kept }: Change): Hunk[] {
  return hunksBetween(kept, document.lines.count, after.lines.count);
}

/** The stretches whose bytes differ, which adds restyled lines and changed endings. */
export function exactHunks(before: Lines, after: Lines, kept: readonly Run[]): Hunk[] {
  const isSame = (from: number, to: number, count: number) =>
    before.text.slice(before.start(from), before.start(from + count)) ===
      after.text.slice(after.start(to), after.start(to + count));
  const same: Run[] = [];
  for (const [from, to, count] of kept) {
    if (isSame(from, to, count)) appendRun(same, from, to, count);
    else {
      for (let at = 0; at < count; at++) {
        if (isSame(from + at, to + at, 1)) appendRun(same, from + at, to + at, 1);
      }
    }
  }
  return hunksBetween(same, before.count, after.count);
}
