import { lineOf, lineRange, type Wanted } from "../anchors/show.ts";
import type { ReadResult } from "../results.ts";
import type { Lines } from "../text/lines.ts";

/** The lines of one file that a read asks for. */
export interface Selection {
  view: ReadResult["view"];
  /** In any order. A number is a line that is shown for itself; the others open a declaration. */
  lines: Wanted[];
  notices: string[];
  /** What these lines are, such as "the outline", if that is not what was asked for. */
  substitute?: string;
  /** The line at which a page goes on after these. */
  nextOffset?: number;
  /** A size for these rows that is smaller than the result's. */
  maxBytes?: number;
}

/** Blank lines between two parts that are shown too, at most. */
const MAX_GAP = 5;

/** Joins what was asked of one file into ascending lines, each once. */
export function mergeSelections(text: Lines, selections: readonly Selection[]): Selection {
  const [first, ...others] = selections;
  if (others.length === 0 && first.view === "page") return first;

  const wanted = selections.flatMap(({ lines }) => lines);
  const whole = new Set(wanted.filter((each) => typeof each === "number"));
  for (const line of findBlankGaps(text, whole)) whole.add(line);
  const byLine = new Map<number, Wanted>([...whole].map((line) => [line, line]));
  for (const each of wanted) {
    // A declaration whose body is shown is not folded.
    if (typeof each !== "number" && !whole.has(each.through ?? each.line)) {
      byLine.set(each.line, each);
    }
  }
  const lines = [...byLine.values()].sort((a, b) => lineOf(a) - lineOf(b));
  const substitutes = new Set(selections.flatMap(({ substitute }) => substitute ?? []));
  const isAll = selections.every(({ substitute }) => substitute === first.substitute);
  const notices = [
    ...new Set(selections.flatMap((selection) => selection.notices)),
    ...[...substitutes].map((what) => `${isAll ? "This is" : "The rows also hold"} ${what}.`),
  ];
  if (others.length === 0) return { ...first, lines, notices };
  const isAlike = first.view !== "page" && others.every(({ view }) => view === first.view);
  return {
    view: whole.size === text.count ? "page" : isAlike ? first.view : "parts",
    lines,
    notices,
  };
}

/** The blank lines that alone part two of these lines. Showing them lets one range span both. */
export function findBlankGaps(text: Lines, lines: ReadonlySet<number>): number[] {
  return [...lines].flatMap((line) => {
    const limit = Math.min(line + MAX_GAP, text.count);
    let next = line + 1;
    while (next <= limit && !lines.has(next) && text.at(next).trim() === "") next++;
    return lines.has(next) ? lineRange(line + 1, next - 1) : [];
  });
}
