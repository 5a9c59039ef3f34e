/**
 * The signs of a model's garbled text. What cannot be meant is refused, and what merely looks wrong
 * gets a warning. Text that the file already holds is no sign.
 *
 * @module
 */

import { hasEscapedLineBreaks } from "../../../support/escaped_line_breaks.ts";
import { Objection } from "../../anchors/resolve.ts";
import type { Hunk } from "../../results.ts";
import type { Document } from "../../text/document.ts";
import { Lines } from "../../text/lines.ts";

/** A placeholder for at least this many lines loses work. */
const MANY_LINES = 3;
/** Longer lines are neither placeholders nor tags, which keeps the patterns below quick. */
const SHORT_LINE = 120;
/** A longer comment with an ellipsis is prose. */
const PLACEHOLDER_WORDS = 10;
/** Repeated lines looked for at each edge of new text. */
const MAX_REPEATED = 20;

/** The end of a tool call or of its argument, as model families spell it. */
const CALL_END =
  /<\/([｜|]+DSML[｜|]+\w+|(?:\w+:)?(?:parameter|invoke|function(?:_calls?)?|tool_(?:calls?|use)|arg_value|content|new_string))>$|<[｜|](?:tool[\w▁]*end|call)[｜|]>$/;

const COMMENT_MARK = /\{?\/\*+|\/\/+|#+(?= )|<!--|--|;+|%+|\(\*|[[(](?=\.\.\.|…)|(?=\.\.\. |…)/;
const COMMENT = new RegExp(`^(?:${COMMENT_MARK.source})\\s*(.*)`);
/** It first rules out what most lines begin with, which makes it several times as quick. */
const COMMENT_LINE = new RegExp(`(?![ \\t]*[\\w}])[^\\S\\n]*(?:${COMMENT_MARK.source})`, "y");
const ELLIPSIS = /^[[(]?(?:\.\.\.|…)|(?:\.\.\.|…)[^\p{L}\d]*$/u;
/** With an ellipsis, these words stand for code that was left out. */
const HINTS_AT_OMISSION =
  /\b(?:existing|unchanged|rest of|remaining|remains?|previous|original|omitted|same as|as before|other (?:code|methods|functions|imports))\b|现有|原有|其余|其他|不变|省略/i;
/** These do so without one. */
const STATES_OMISSION =
  /^[[(]?(?:(?:the )?(?:rest of|remaining|existing|other|previous) [\w ]{1,40} (?:unchanged|(?:remains?|stays?) the same|as before|omitted|here)|(?:keep )?(?:existing|rest of(?: the)?) (?:code|file|implementation)|(?:其余|其他|原有|现有).{0,12}(?:不变|省略))[^\p{L}\d]*$/iu;

/** New text, and the place that it is for. */
export interface NewText {
  /** The text as it was sent. */
  text: string;
  /** The whole lines that it replaces or changes; empty for an insertion. */
  replaced: string;
  /** The file as it is. */
  document: Document;
}

/** For each tag's name, how many more times the texts of one call open it than close it. */
export function countTags(texts: readonly string[]): Map<string, number> {
  const open = new Map<string, number>();
  if (!texts.some(endOfCall)) return open;
  for (const text of texts) {
    for (const [, slash, name] of text.matchAll(/<(\/?)([\w:｜|]+)/g)) {
      open.set(name, (open.get(name) ?? 0) + (slash ? -1 : 1));
    }
  }
  return open;
}

/**
 * Judges new text before it is written.
 *
 * @param tags The call's {@linkcode countTags}, as one item may open a tag that another closes.
 * @param lines The text as lines, where the caller has them. Those that the file holds may be left out.
 * @returns A warning, if it looks wrong.
 * @throws {Objection} If it cannot be meant.
 */
export function judgeNewText(
  sent: NewText,
  tags: Map<string, number>,
  lines: Lines = new Lines(sent.text),
): string | undefined {
  const { text, replaced, document } = sent;
  const tag = findLeakedTag(sent, tags);
  if (tag) {
    const message = `The text ends in ${tag}, a piece of the tool call. Send it without that.`;
    throw new Objection("E_GARBLED", message);
  }
  const placeholder = findPlaceholder(lines, document);
  if (placeholder) {
    const kept = new Set(trimmedLines(text));
    const lost = trimmedLines(replaced).filter((line) => line && !kept.has(line)).length;
    if (lost < MANY_LINES) return `"${placeholder}" was written as it is; it stands for nothing.`;
    throw new Objection(
      "E_GARBLED",
      `"${placeholder}" would be written as it is, and ${lost} lines lost. Edit only the lines ` +
        "that change. If the comment is meant, insert it on its own.",
    );
  }
  if (isListOfLines(text) && !/\.json\w*$/i.test(document.path) && !/^\s*\[/.test(replaced)) {
    return "The text is a JSON array in one string, and was written as one line.";
  }
  if (hasEscapedLineBreaks(text) && !replaced.includes("\\n")) {
    return "The text has \\n but no line break, and was written as one line.";
  }
}

/** Warns of each stretch of new lines that begins with the lines above it or ends with those below. */
export function findRepeats(after: Lines, hunks: readonly Hunk[]): string[] {
  return hunks.flatMap(({ newLine, newCount }) => {
    const seams = newCount ? [newLine, newLine + newCount] : [];
    for (const seam of seams) {
      const most = Math.min(newCount, MAX_REPEATED, seam - 1, after.count + 1 - seam);
      for (let count = 1; count <= most; count++) {
        const above = after.slice(seam - count, count);
        if (above.every((line, at) => line === after.at(seam + at)) && /\S/.test(above.join(""))) {
          const copy = count > 1 ? `Lines ${seam}-${seam + count - 1} are` : `Line ${seam} is`;
          return [`${copy} now a copy of the ${count > 1 ? "lines" : "line"} above.`];
        }
      }
    }
    return [];
  });
}

function endOfCall(text: string): RegExpExecArray | null {
  return CALL_END.exec(text.trimEnd().slice(-SHORT_LINE));
}

function findLeakedTag({ text, document }: NewText, tags: Map<string, number>): string | undefined {
  const [tag, name] = endOfCall(text) ?? [];
  if (!tag || document.text.includes(tag)) return undefined;
  // Markup opens what it closes, and so does a chat template.
  const isOpened = name ? tags.get(name)! >= 0 : /<[｜|][\w▁]{0,40}(begin|start)/.test(text);
  return isOpened ? undefined : tag;
}

function findPlaceholder(lines: Lines, document: Document): string | undefined {
  const suspects = commentsIn(lines).filter((line) => {
    const comment = line.length <= SHORT_LINE ? COMMENT.exec(line)?.[1] : undefined;
    if (comment === undefined) return false;
    const isElided = ELLIPSIS.test(comment) && comment.split(/\s+/).length <= PLACEHOLDER_WORDS;
    return STATES_OMISSION.test(comment) || (isElided && HINTS_AT_OMISSION.test(comment));
  });
  if (suspects.length === 0) return undefined;
  const held = new Set(commentsIn(document.lines));
  return suspects.find((line) => !held.has(line));
}

function isListOfLines(text: string): boolean {
  if (!/^\[\s*"/.test(text)) return false;
  try {
    return JSON.parse(text).every((item: unknown) => typeof item === "string");
  } catch {
    return false;
  }
}

function commentsIn(lines: Lines): string[] {
  return lines.matching(COMMENT_LINE).map((line) => lines.at(line).trim());
}

function trimmedLines(text: string): string[] {
  return text.split("\n").map((line) => line.trim());
}
