import { Objection } from "../../anchors/resolve.ts";
import type { Document } from "../../text/document.ts";
import { indentUnit } from "../../text/indentation.ts";
import type { LineRange } from "./plan.ts";

/** A directive or a commented-out line may stand at the margin of indented code. */
const AT_MARGIN = /^(#|\/\/)/;

/** How to indent. */
export interface Indenting {
  /** Levels to add, or if negative to remove. */
  levels: number;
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
  { levels, destination, inStrings }: Indenting,
): string[] {
  const lines = source.lines.slice(first, last - first + 1);
  const isCode = (line: string, index: number) =>
    line.trim() !== "" && !inStrings.has(first + index);
  const code = lines.filter(isCode);
  const from = unitOf(source, code);
  const to = destination === source ? from : indentUnit(destination.text) ?? from;
  return lines.map((line, index) => {
    if (!isCode(line, index)) return line;
    let depth = 0;
    while (line.startsWith(from, depth * from.length)) depth++;
    if (depth + levels >= 0) return to.repeat(depth + levels) + line.slice(depth * from.length);
    if (AT_MARGIN.test(line)) return line;
    throw new Objection(
      "E_BAD_REQUEST",
      `Line ${first + index} has ${depth} of the ${-levels} levels to remove, where one level is ` +
        `${from === "\t" ? "a tab" : `${from.length} spaces`}. Narrow the range, or dedent less.`,
      [first + index],
    );
  });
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
