/**
 * Works out the colours and marks of lines, only once they are asked for.
 *
 * @module
 */
import { changedWords, type Marks } from "./changed_words.ts";
import { highlight, type Token } from "./highlight.ts";
import type { Line } from "./line.ts";

/** Tokens that are all marked, or all not. */
export interface Span {
  tokens: Token[];
  isMarked: boolean;
}

/** Unequal runs of changed lines are compared word by word up to this many lines. */
const MAX_RUN = 60;
/** Lines coloured before they are asked for, at least. */
const LOOKAHEAD = 80;

/** Returns a function that gives the spans of the line at an index. */
export function painter(lines: readonly Line[], path: string): (index: number) => Span[] {
  const colours = new Map<Line, Token[]>();
  const marks = new Map<Line, Marks>();
  const texts = (some: Line[]) => some.map((line) => line.text);

  /** The lines around `index` that `joins` holds together. */
  function around(index: number, joins: (above: Line, below: Line) => boolean): Line[] {
    let [first, last] = [index, index];
    while (first > 0 && joins(lines[first - 1], lines[first])) first--;
    while (last + 1 < lines.length && joins(lines[last], lines[last + 1])) last++;
    return lines.slice(first, last + 1);
  }

  function colour(index: number): void {
    const otherSide = lines[index].kind === "removed" ? "added" : "removed";
    const side = around(index, areAdjacent).filter((line) => line.kind !== otherSide);
    // Colours depend on the lines above, so go twice as far down each time.
    const head = side.slice(0, 2 * side.indexOf(lines[index]) + LOOKAHEAD);
    highlight(texts(head), path).forEach((tokens, at) => colours.set(head[at], tokens));
  }

  function compare(index: number): void {
    const run = around(index, (above, below) => isChanged(above) && isChanged(below));
    let sides = ["removed", "added"].map((kind) => run.filter((line) => line.kind === kind));
    if (sides[0].length === sides[1].length) {
      const at = Math.max(...sides.map((side) => side.indexOf(lines[index])));
      sides = sides.map((side) => [side[at]]);
    }
    const isWorthIt = sides.every((side) => side.length > 0 && side.length <= MAX_RUN);
    const found = isWorthIt ? changedWords(texts(sides[0]), texts(sides[1])) : [];
    sides.forEach((side, which) =>
      side.forEach((line, at) => marks.set(line, found[which]?.[at] ?? []))
    );
  }

  return (index) => {
    const line = lines[index];
    if (!colours.has(line)) colour(index);
    if (isChanged(line) && !marks.has(line)) compare(index);
    return split(colours.get(line)!, marks.get(line) ?? line.marks ?? []);
  };
}

function isChanged({ kind }: Line): boolean {
  return kind === "added" || kind === "removed";
}

function areAdjacent(above: Line, below: Line): boolean {
  const skips = !above.kind && !below.kind && below.line! > above.line! + 1;
  return above.kind !== "gap" && below.kind !== "gap" && !skips;
}

/** Cuts tokens where marks start and end, and joins neighbours of one colour. */
function split(tokens: Token[], marks: Marks): Span[] {
  const edges = marks.flat();
  const spans: Span[] = [];
  let [column, passed] = [0, 0];
  for (let { text, colour } of tokens) {
    while (text.length > 0) {
      while (edges[passed] <= column) passed++;
      const piece = text.slice(0, Math.ceil(edges[passed] - column) || undefined);
      const isMarked = passed % 2 === 1;
      if (spans.at(-1)?.isMarked !== isMarked) spans.push({ tokens: [], isMarked });
      const { tokens } = spans.at(-1)!;
      const last = tokens.at(-1);
      if (last && last.colour === colour) last.text += piece;
      else tokens.push({ text: piece, colour });
      column += piece.length;
      text = text.slice(piece.length);
    }
  }
  return spans;
}
