import { Lines } from "./lines.ts";
import { appendRun, type Run } from "./runs.ts";
import type { Splice } from "./splice.ts";

/** A text after its splices, with the lines that they left alone. */
export interface Spliced {
  lines: Lines;
  kept: Run[];
}

/** Whole old lines, `first` up to `next`, and the text that replaces them. */
interface Block {
  first: number;
  next: number;
  text: string;
}

/**
 * Applies ascending splices that do not overlap to a file's lines. Unlike `spliceText`, it gives new
 * line breaks the file's own ending, and tells which lines were left alone. The work grows with the
 * splices, apart from one pass over the line offsets.
 */
export function spliceLines(before: Lines, splices: readonly Splice[]): Spliced {
  const blocks = [...toBlocks(before, splices)].map((block) => narrow(before, block));
  const total = blocks.reduce(
    (sum, { first, next, lines }) => sum + lines.count - (next - first),
    before.count,
  );
  const starts = new Uint32Array(total + 1);
  const kept: Run[] = [];
  let text = "";
  let line = 1;
  const copy = (source: Lines, first: number, next: number) => {
    const from = source.starts;
    const shift = text.length - from[first - 1];
    for (let at = first - 1; at < next - 1; at++) starts[line++ - 1] = from[at] + shift;
    text += source.text.slice(from[first - 1], from[next - 1]);
  };
  let oldLine = 1;
  const keepUpTo = (next: number) => {
    appendRun(kept, oldLine, line, next - oldLine);
    copy(before, oldLine, next);
  };
  for (const { first, next, lines } of blocks) {
    keepUpTo(first);
    copy(lines, 1, lines.count + 1);
    oldLine = next;
  }
  keepUpTo(before.count + 1);
  starts[total] = text.length;
  return { lines: new Lines(text, starts), kept };
}

/** Widens splices to whole lines, joining those that share one. */
function* toBlocks(before: Lines, splices: readonly Splice[]): Generator<Block> {
  for (let index = 0; index < splices.length;) {
    const first = before.lineAt(splices[index].start);
    let offset = before.start(first);
    let text = "";
    let endsLine = true;
    const append = (piece: string) => {
      text += piece;
      if (piece) endsLine = piece.endsWith("\n");
    };
    while (true) {
      const splice = splices[index++];
      append(before.text.slice(offset, splice.start));
      append(withEndings(before, splice));
      offset = splice.end;
      const last = before.lineAt(offset);
      if (endsLine && offset === before.start(last)) {
        yield { first, next: last, text };
        break;
      }
      if (index < splices.length && before.lineAt(splices[index].start) === last) continue;
      const next = Math.min(last, before.count) + 1;
      yield { first, next, text: text + before.text.slice(offset, before.start(next)) };
      break;
    }
  }
}

/** Gives each line break the ending of the line that it replaces, or of the last such line. */
function withEndings(before: Lines, { start, end, text, endingOf }: Splice): string {
  let line = endingOf ?? before.lineAt(start);
  const last = end > start ? before.lineAt(end - 1) : line;
  return text.replace(/\r?\n/g, () => before.ending(Math.min(line++, last)));
}

/** Drops the lines at a block's edges that it repeats, so that they keep bytes and identity. */
function narrow(before: Lines, block: Block): { first: number; next: number; lines: Lines } {
  const fresh = new Lines(block.text);
  let { first, next } = block;
  let [from, to] = [1, fresh.count + 1];
  const isSame = (oldLine: number, newLine: number) =>
    before.at(oldLine) === fresh.at(newLine) &&
    (oldLine === before.count && before.unterminated) ===
      (newLine === fresh.count && fresh.unterminated);
  while (first < next && from < to && isSame(first, from)) first++, from++;
  while (first < next && from < to && isSame(next - 1, to - 1)) next--, to--;
  return { first, next, lines: new Lines(block.text.slice(fresh.start(from), fresh.start(to))) };
}
