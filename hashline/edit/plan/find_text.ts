/**
 * Finds `old_string`. No pattern is built from it: both texts are simplified and then compared
 * literally, which takes linear time whatever they hold.
 *
 * @module
 */

import { Lines } from "../../text/lines.ts";
import { occurrences } from "../../text/occurrences.ts";
import { SimplifiedText } from "../../text/simplified_text.ts";

/** Offsets in a text; the end is exclusive. */
export type TextRange = [start: number, end: number];

const TABLE_ROW = /^[\s>]*\|/;
/** A lone dash between spaces is more likely a cell's text. */
const DELIMITER_ROW = /^(?=.*(?:--|:-|-:|\|-\|))[\s>|:-]+$/;
/** Noncharacters that stand for a table's own pipes and dashes, so that prose cannot match those. */
const BORDER = "\uFFFE";
const DASHES = "\uFFFF";

/** Yields the stretches that hold `needle`, overlapping or not, whichever endings either uses. */
export function* findText(text: string, needle: string): Generator<TextRange> {
  const wanted = needle.replaceAll("\r\n", "\n");
  const plain = /[\r\n]/.test(wanted) ? new SimplifiedText(text, /\r\n/g, () => "\n") : undefined;
  for (const at of occurrences(plain?.text ?? text, wanted)) {
    yield plain?.toOriginal(at, at + wanted.length) ?? [at, at + wanted.length];
  }
}

/** Yields the stretches that hold text which was copied from table rows before their realigning. */
export function* findTableText(text: string, needle: string): Generator<TextRange> {
  const wanted = withoutPadding(needle, () => true).text;
  if (!wanted.includes(BORDER)) return;
  // A space at either end of the needle may be padding too, which the file no longer has.
  const first = skipSpaces(wanted, 0, 1);
  const core = wanted.slice(first, skipSpaces(wanted, wanted.length, -1));
  const [leading, trailing] = [
    skipSpaces(needle, 0, 1),
    needle.length - skipSpaces(needle, needle.length, -1),
  ];
  const table = withoutPadding(text, (row) => TABLE_ROW.test(row));
  for (const at of occurrences(table.text, core)) {
    const [start, end] = table.toOriginal(at, at + core.length);
    if (leading && !core.startsWith(BORDER) && !/[ \t|]/.test(text[start - 1] ?? "")) continue;
    if (trailing && !core.endsWith(BORDER) && !/[ \t|]/.test(text[end] ?? "")) continue;
    yield [
      leading ? skipSpaces(text, start, -1) : start,
      trailing ? skipSpaces(text, end, 1) : end,
    ];
  }
}

/** Removes the spaces around the pipes of table rows, and the width of delimiter rows. */
function withoutPadding(text: string, isTableRow: (row: string) => boolean): SimplifiedText {
  const lines = new Lines(text);
  const isBorder = (at: number) => text[at] === "|" && text[at - 1] !== "\\";
  let row = { end: 0, isTable: false, isDelimiter: false };
  return new SimplifiedText(text, /\r\n|[ \t]+|-+|\|/g, (match, at) => {
    if (match === "\r\n") return "\n";
    if (at >= row.end) {
      const line = lines.lineAt(at);
      const content = lines.at(line);
      const isTable = isTableRow(content);
      row = { end: lines.end(line), isTable, isDelimiter: isTable && DELIMITER_ROW.test(content) };
    }
    if (!row.isTable) return match;
    if (match === "|") return isBorder(at) ? BORDER : match;
    if (match[0] === "-") return row.isDelimiter ? DASHES : match;
    return isBorder(at - 1) || isBorder(at + match.length) ? "" : match;
  });
}

/** The offset beyond the spaces and tabs that follow an offset, or with `step` -1 precede it. */
function skipSpaces(text: string, offset: number, step: 1 | -1): number {
  const next = () => text[step > 0 ? offset : offset - 1];
  while (next() === " " || next() === "\t") offset += step;
  return offset;
}
