import { toRow } from "../../anchors/show.ts";
import type { DiffHunk, Hunk } from "../../results.ts";
import type { Lines } from "../../text/lines.ts";

const CONTEXT = 3;
const LINE_CHARACTERS = 500;

/** Draws the diffs of one batch, within a shared size. */
export class DiffPrinter {
  #lines = 2500;
  #characters = 200_000;

  /** Whether the size has run out. */
  get full(): boolean {
    return this.#lines < 0 || this.#characters < 0;
  }

  /** A unified diff, with hunks joined where their context meets. */
  print(before: Lines, after: Lines, hunks: readonly Hunk[]): DiffHunk[] {
    const diff: DiffHunk[] = [];
    let shownTo = -Infinity;
    const add = (sign: string, source: Lines, first: number, next: number) => {
      for (let line = first; line < next; line++) {
        const { text, clipped } = toRow(line, source.at(line), LINE_CHARACTERS);
        this.#lines--;
        this.#characters -= text.length;
        if (this.full) return;
        diff.at(-1)!.lines.push(sign + text + (clipped ? "…" : ""));
      }
    };
    for (const [index, { oldLine, oldCount, newLine, newCount }] of hunks.entries()) {
      if (this.full) break;
      const first = Math.max(newLine - CONTEXT, shownTo, 1);
      if (first > shownTo) {
        diff.push({ oldLine: oldLine - newLine + first, newLine: first, lines: [] });
      }
      add(" ", after, first, newLine);
      add("-", before, oldLine, oldLine + oldCount);
      add("+", after, newLine, newLine + newCount);
      shownTo = Math.min(
        newLine + newCount + CONTEXT,
        hunks[index + 1]?.newLine ?? after.count + 1,
      );
      add(" ", after, newLine + newCount, shownTo);
    }
    return diff;
  }
}
