/**
 * Reads the layout of code without parsing it, in any language with the usual comments and quotes.
 *
 * @module
 */
import type { Lines } from "../../text/lines.ts";
import { blanksAt } from "../offsets.ts";

/** The lines from `first` up to, but without, `past`. */
export type LineSpan = readonly [first: number, past: number];

/** A line of code, with the lines after it that are blank, comments, or in its strings or `(…)`. */
export interface Row {
  readonly line: number;
  /** Orders rows by the braces around them, and then by indentation. A `}` has that of its `{`. */
  readonly level: number;
}

/** More than any indentation. */
const BRACE_LEVEL = 2 ** 32;

/** A comment or string. A long one that is not closed runs to the end of the text. */
const LITERAL = new RegExp(
  [
    /\/\/.*|#[ #].*|\/\*[^]*?(?:\*\/|$)|\\./,
    /"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|`[^`\\]*(?:\\[^][^`\\]*)*`?/,
    // Rust has raw strings, and lifetimes such as `&'a`.
    /(?<=\br(#?))"[^]*?(?:"\1|$)|"[^"\\\n]*(?:\\\r?[^][^"\\\n]*)*"?/,
    /(?<![&<])'[^'\\\n]*(?:\\.[^'\\\n]*)*'?/,
  ].map(({ source }) => source).join("|"),
  "y",
);
const NO_CODE = /[\r\n]|$|\/[/*]|#(?:[\s#!]|(?:if|ifn?def|elif|else|endif|define|undef|pragma)\b)/y;
const MARK = /[\n()[\]{}/#\\"'`]/g;

/** The rows in a span of lines. */
export function findRows(lines: Lines, [first, past]: LineSpan): Row[] {
  const base = lines.start(first);
  const text = lines.text.slice(base, lines.start(past));
  const rows: Row[] = [];
  /** The open braces, each with the level of its row and the count of brackets open in it. */
  const blocks = [{ level: 0, brackets: 0 }];
  let line = first;
  function startLine(offset: number): void {
    const block = blocks.at(-1)!;
    const indent = blanksAt(text, offset).length;
    NO_CODE.lastIndex = offset + indent;
    if (block.brackets > 0 || NO_CODE.test(text)) return;
    while (lines.start(line) < base + offset) line++;
    const isCloser = text[offset + indent] === "}";
    rows.push({ line, level: isCloser ? block.level : blocks.length * BRACE_LEVEL + indent });
  }

  startLine(0);
  for (MARK.lastIndex = 0; MARK.test(text);) {
    const mark = text[MARK.lastIndex - 1];
    const block = blocks.at(-1)!;
    if (mark === "\n") startLine(MARK.lastIndex);
    else if (mark === "(" || mark === "[") block.brackets++;
    else if (mark === ")" || mark === "]") block.brackets = Math.max(0, block.brackets - 1);
    else if (mark === "{") blocks.push({ level: rows.at(-1)?.level ?? 0, brackets: 0 });
    else if (mark === "}") blocks.length = Math.max(1, blocks.length - 1);
    else {
      LITERAL.lastIndex = MARK.lastIndex - 1;
      if (LITERAL.test(text)) MARK.lastIndex = LITERAL.lastIndex;
    }
  }
  return rows;
}
