import { Objection } from "../../anchors/resolve.ts";
import type { Document } from "../../text/document.ts";
import { indentUnit } from "../../text/indentation.ts";
import { marginOf } from "./blank_lines.ts";
import { followDocstrings } from "./docstrings.ts";
import type { LineRange } from "./plan.ts";

/** A directive or a commented-out line may stand at the margin of indented code. */
const AT_MARGIN = /^(#|\/\/)/;

/** How to indent. */
export interface Indenting {
  /** Levels to add, or if negative to remove. */
  levels: number;
  /** In place of `levels`: the indentation that the first line gets, and the others follow. */
  margin?: string;
  /** The file that the lines are for, whose style they take. */
  destination: Document;
  /** The lines that begin inside a string, where white space is content. */
  inStrings: ReadonlySet<number>;
}

/**
 * Gives some of a file's lines with their indentation changed. Blank lines stay as they are, and so
 * do spaces that only align.
 *
 * @throws {Objection} If a line has too little indentation to remove, as the others would then
 * stand differently towards it.
 */
export function indentLines(
  source: Document,
  [first, last]: LineRange,
  { levels, margin, destination, inStrings }: Indenting,
): string[] {
  const lines = source.lines.slice(first, last - first + 1);
  const isCode = (line: string, index: number) =>
    line.trim() !== "" && !inStrings.has(first + index);
  const code = lines.filter(isCode);
  const from = unitOf(source, code);
  const to = destination === source ? from : indentUnit(destination.text) ?? from;
  const oldMargin = margin === undefined ? "" : marginOf(lines[0]);
  const indented = lines.map((whole, index) => {
    if (!isCode(whole, index) || !whole.startsWith(oldMargin)) return whole;
    const line = whole.slice(oldMargin.length);
    let depth = 0;
    while (line.startsWith(from, depth * from.length)) depth++;
    if (depth + levels >= 0) {
      return (margin ?? "") + to.repeat(depth + levels) + line.slice(depth * from.length);
    }
    if (AT_MARGIN.test(line)) return line;
    throw new Objection(
      "E_BAD_REQUEST",
      `Line ${first + index} has ${depth} of the ${-levels} levels to remove, where one level is ` +
        `${from === "\t" ? "a tab" : `${from.length} spaces`}. Narrow the range, or dedent less.`,
      [first + index],
    );
  });
  if (!/\.pyi?$/i.test(source.path)) return indented;
  return followDocstrings(lines, indented, (index) => inStrings.has(first + index));
}

/** Whether two files plainly indent in different ways. */
export function differInStyle(source: Document, destination: Document): boolean {
  const units = [source, destination].map(({ text }) => indentUnit(text));
  return units[0] !== units[1] && units.every((unit) => ["\t", "  ", "    "].includes(unit!));
}

/** One level: the file's, unless the lines themselves are indented with the other character. */
function unitOf({ text, path }: Document, code: readonly string[]): string {
  const unit = indentUnit(text);
  const character = code.find((line) => /^[ \t]+[^\s*]/.test(line))?.[0];
  if (character === "\t") return "\t";
  if (unit && (!character || unit[0] === character)) return unit;
  if (character) return indentUnit(code.join("\n")) ?? "    ";
  if (/(makefile|\.mk|\.go)$/i.test(path)) return "\t";
  return /\.(pyi?|rs|java|cs|php|kt|swift)$/i.test(path) ? "    " : "  ";
}
