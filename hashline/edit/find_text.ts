import { Lines } from "../text/lines.ts";

/** Offsets in a text; the end is exclusive. */
export type TextRange = [start: number, end: number];

/** Longer text is not looked for with its padding ignored. */
const MAX_TABLE_TEXT = 20_000;
const TABLE_ROW = /^[\s>]*\|/;
const CELL_BORDER = /(?:(?<![ \t])[ \t]+)?(?<!\\)\|[ \t]*/;
/** A lone dash between spaces is more likely a cell's text. */
const DELIMITER_ROW = /^(?=.*(?:--|:-|-:|\|-\|))[\s>|:-]+$/;
const PADDING = "[ \\t]*";

/**
 * Finds literal text between two offsets, whichever line endings either uses.
 *
 * @param overlapping Whether occurrences may overlap, as they must when judging uniqueness.
 */
export function findText(
  lines: Lines,
  needle: string,
  scope: TextRange,
  overlapping: boolean,
): TextRange[] {
  const wanted = needle.replaceAll("\r\n", "\n");
  const find = (text: string) => {
    const occurrences: TextRange[] = [];
    const step = overlapping ? 1 : wanted.length;
    for (let at = text.indexOf(wanted); at >= 0; at = text.indexOf(wanted, at + step)) {
      occurrences.push([at, at + wanted.length]);
    }
    return occurrences;
  };
  return search(lines, scope, /[\r\n]/.test(wanted), find);
}

/** Finds text that was copied from table rows before they were realigned. */
export function findTableText(lines: Lines, needle: string, scope: TextRange): TextRange[] {
  if (needle.length > MAX_TABLE_TEXT || !CELL_BORDER.test(needle)) return [];
  const pattern = new RegExp(needle.split(/\r?\n/).map(toRowPattern).join("\n"), "gu");
  const find = (text: string) => {
    const occurrences: TextRange[] = [];
    // Neighbouring cells share a pipe, so occurrences can overlap.
    for (let match; (match = pattern.exec(text));) {
      occurrences.push([match.index, match.index + match[0].length]);
      pattern.lastIndex = match.index + [...match[0].slice(0, 2)][0].length;
    }
    return occurrences;
  };
  return search(lines, scope, true, find).filter(([start, end]) => {
    const first = lines.lineAt(start);
    const rows = lines.slice(first, lines.lineAt(end - 1) - first + 1);
    return rows.every((row) => !row.includes("|") || TABLE_ROW.test(row));
  });
}

/** A pattern for a part of a row with any padding, and for a delimiter row with any width. */
function toRowPattern(row: string): string {
  const isDelimiter = DELIMITER_ROW.test(row);
  const cells = row.split(CELL_BORDER).map((cell) =>
    isDelimiter ? cell.replace(/-+/, "-+") : cell.replace(/[^\w\s]/gu, escape)
  );
  let pattern = cells.join(`${PADDING}\\|${PADDING}`);
  if (row.endsWith("|") && cells.at(-1) === "") pattern = pattern.slice(0, -PADDING.length);
  if (row.startsWith("|")) return pattern.slice(PADDING.length);
  return cells.length > 1 && cells[0] === "" ? `(?<![ \\t])${pattern}` : pattern;
}

function escape(character: string): string {
  return `\\u{${character.codePointAt(0)!.toString(16)}}`;
}

/** The line that most resembles a part of text that was not found, if any does. */
export function findNearest(lines: Lines, needle: string): number | undefined {
  const parts = needle.split(/[\n|]/).map((part) => part.trim()).filter((part) => part.length > 2);
  for (const part of parts.sort((a, b) => b.length - a.length).slice(0, 8)) {
    const at = lines.text.indexOf(part);
    if (at >= 0) return lines.lineAt(at);
  }
}

/** Runs a search on a part of the text, with LF for CRLF if the search spans lines. */
function search(
  lines: Lines,
  [start, end]: TextRange,
  spansLines: boolean,
  find: (text: string) => TextRange[],
): TextRange[] {
  const text = lines.text.slice(start, end);
  if (!spansLines || !text.includes("\r\n")) {
    return find(text).map(([from, to]) => [start + from, start + to]);
  }
  const plain = new Lines(text.replaceAll("\r\n", "\n"));
  const firstLine = lines.lineAt(start);
  const restore = (offset: number) => {
    const line = plain.lineAt(offset);
    return lines.start(firstLine + line - 1) + offset - plain.start(line);
  };
  return find(plain.text).map(([from, to]) => [restore(from), restore(to)]);
}
