import type { WrittenFile } from "../../hooks.ts";
import type { Hunk } from "../../results.ts";
import { Lines } from "../../text/lines.ts";
import type { Definition } from "../languages/definition.ts";
import type { LineSpan } from "./rows.ts";
import { findSkeleton } from "./skeleton.ts";

/** A shorter file is parsed whole, which takes a few tens of milliseconds at most. */
const LONG_FILE = 200_000;
/** Between a line that closes and one that opens, a top-level declaration starts. A label is none. */
const OPENS = /^(?!(?:else|elif|except|finally|catch|end)\b|\w+:(?!:))[a-zA-Z_@]/;
const CLOSES = /^(?:\s*|[})\];]+|end)$/;
/** `#if` and its kin. Their partners may be left out, so they all are. */
const CONDITIONAL = /^[ \t]*#[ \t]*(?:if|el|endif).*/gm;
/** What bears on code far away: those, brackets, and the ends of long comments and strings. */
const DELIMITER = new RegExp(
  `${CONDITIONAL.source}|${/\/\*|\*\/|"""|'''|[`()[\]{}]/.source}`,
  "gm",
);

/**
 * The code around the changes in a long file, before and after. If both parse, the rest need not
 * be parsed. What belongs to it is guessed from the layout, and a wrong guess merely fails to parse.
 *
 * @param from Whether to thin only the top-level declarations that changed, or the whole file. That
 * takes longer, but is not misled by code that is not indented, or by a long string or comment.
 */
export function excerptsOf(
  { before, after, lines, hunks }: WrittenFile,
  definition: Definition,
  from: "declarations" | "file" = "declarations",
): [before: string, after: string] | undefined {
  if (!before || after.length < LONG_FILE || !definition.isDivisible) return undefined;
  const [oldLines, newLines] = [
    lines?.before ?? new Lines(before),
    lines?.after ?? new Lines(after),
  ];
  const textOf = (lines: Lines, first: number, past: number) =>
    lines.text.slice(lines.start(first), lines.start(past));

  const excerpts: [string, string] = ["", ""];
  let [index, shift] = [0, 0];
  const kept = from === "file"
    ? findSkeleton(oldLines, [1, oldLines.count + 1], hunks.map(spanOf))
    : findKept(oldLines, hunks);
  for (const [first, past] of joinSpans(kept)) {
    const newFirst = first + shift;
    for (; hunks[index]?.oldLine <= past; index++) {
      shift += hunks[index].newCount - hunks[index].oldCount;
    }
    const [old, fresh] = [textOf(oldLines, first, past), textOf(newLines, newFirst, past + shift)];
    // Otherwise the code that is left out after this would no longer stand where it stood.
    if (balanceOf(old) !== balanceOf(fresh)) return undefined;
    excerpts[0] += old.replace(CONDITIONAL, "");
    excerpts[1] += fresh.replace(CONDITIONAL, "");
  }
  return excerpts[1].length < after.length / 3 ? excerpts : undefined;
}

/** The skeletons of the top-level declarations that hold the hunks. */
function findKept(lines: Lines, hunks: readonly Hunk[]): LineSpan[] {
  const isBound = (line: number) => OPENS.test(lines.at(line)) && CLOSES.test(lines.at(line - 1));
  const kept: LineSpan[][] = [];
  for (let index = 0, past = 1; index < hunks.length;) {
    let first = Math.max(hunks[index].oldLine - 1, past);
    while (first > past && !isBound(first)) first--;
    const changes: LineSpan[] = [];
    do {
      const change = spanOf(hunks[index++]);
      changes.push(change);
      past = Math.max(past, Math.min(change[1] + 1, lines.count + 1));
      while (past <= lines.count && !isBound(past)) past++;
    } while (hunks[index]?.oldLine <= past);
    kept.push(findSkeleton(lines, [first, past], changes));
  }
  return kept.flat();
}

function spanOf({ oldLine, oldCount }: Hunk): LineSpan {
  return [oldLine, oldLine + oldCount];
}

function joinSpans(spans: readonly LineSpan[]): LineSpan[] {
  const joined: LineSpan[] = [];
  for (const [first, past] of spans) {
    const touches = joined.at(-1)?.[1] === first;
    joined.push([touches ? joined.pop()![0] : first, past]);
  }
  return joined;
}

/** What `code` leaves open or closes, as `}{` for `} else { a(); b[0]`. */
function balanceOf(code: string): string {
  const open: string[] = [];
  for (const mark of code.match(DELIMITER) ?? []) {
    const isPair = /^(\(\)|\[\]|\{\}|\/\*\*\/|``|"{6}|'{6})$/.test(open.at(-1) + mark);
    if (isPair) open.pop();
    else open.push(mark);
  }
  return open.join("");
}
