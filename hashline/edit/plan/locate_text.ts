import { around, Objection, type Resolver } from "../../anchors/resolve.ts";
import { lineRange } from "../../anchors/show.ts";
import type { Transaction } from "../../state/transaction.ts";
import type { Document } from "../../text/document.ts";
import type { Lines } from "../../text/lines.ts";
import { findTableText, findText, type TextRange } from "./find_text.ts";
import { findLongestPart, findLookAlike } from "./near_miss.ts";
import type { LineRange } from "./plan.ts";
import type { TextEdit } from "./request.ts";

/** Occurrences listed when text occurs more than once. */
const MAX_LISTED = 10;
/** Occurrences counted for that refusal. */
const MAX_COUNTED = 1000;
const MARKDOWN = /\.(md|markdown|mdx)$/i;
const JAVASCRIPT = /\.([cm]?[jt]sx?|vue|svelte)$/i;

/**
 * Decides which text an `old_string` means: its one occurrence, or with `replaceAll` each of them.
 *
 * @param range The lines to look in; by default all.
 * @throws {Objection} If there is none, or there is doubt.
 */
export function locateText(
  resolver: Resolver,
  transaction: Transaction,
  edit: TextEdit,
  range?: LineRange,
): TextRange[] {
  const { oldString, replaceAll } = edit;
  const { document } = resolver;
  const { lines } = document;
  const offset = range ? lines.start(range[0]) : 0;
  const text = range ? lines.text.slice(offset, lines.start(range[1] + 1)) : lines.text;

  const exact = collect(findText(text, oldString), document, edit, offset);
  const found = exact.length === 0 && MARKDOWN.test(document.path)
    ? collect(findTableText(text, oldString), document, { ...edit, replaceAll: false }, offset)
    : exact;
  if (found.length === 0) throw notFound(lines, { text, offset, range }, oldString);
  // Between two anchors, someone else may have added lines that were not meant.
  if (range && edit.anchor && replaceAll) resolver.assertShown(...range, true);
  // Replacing every occurrence cannot take one for another.
  if (replaceAll && exact.length) return found;
  if (found.length > 1) {
    const times = found.length > MAX_COUNTED ? `over ${MAX_COUNTED}` : found.length;
    throw new Objection(
      "E_AMBIGUOUS",
      `old_string occurs ${times} times. Add the anchor of the line that you mean, ` +
        "more text, or replace_all.",
      found.slice(0, MAX_LISTED).map(([start]) => lines.lineAt(start)),
    );
  }
  if (wasLost(resolver, transaction, oldString)) assertNoTwin(resolver, found[0]);
  return found;
}

/** What `replaceAll` replaces in a file, which may be nothing. */
export function findEvery(document: Document, edit: TextEdit): TextRange[] {
  return collect(findText(document.text, edit.oldString), document, edit, 0);
}

/** All occurrences that do not overlap; or, to judge whether there is but one, the first of any. */
function collect(
  ranges: Iterable<TextRange>,
  document: Document,
  { replaceAll, word }: TextEdit,
  offset: number,
): TextRange[] {
  const splitsWord = word ? wordSplitter(document) : () => false;
  const found: TextRange[] = [];
  for (const range of ranges) {
    const [start, end] = [offset + range[0], offset + range[1]];
    if (replaceAll && found.length && start < found.at(-1)![1]) continue;
    if (splitsWord(start) || splitsWord(end)) continue;
    found.push([start, end]);
    if (!replaceAll && found.length > MAX_COUNTED) break;
  }
  return found;
}

/** Makes the test for an offset inside a word. `$` is a letter in JavaScript, and elsewhere a sigil. */
function wordSplitter({ text, path }: Document): (offset: number) => boolean {
  const inside = JAVASCRIPT.test(path)
    ? /(?<=[\p{ID_Continue}$])[\p{ID_Continue}$]/uy
    : /(?<=\p{ID_Continue})\p{ID_Continue}/uy;
  return (offset) => {
    inside.lastIndex = offset;
    return inside.test(text);
  };
}

function notFound(
  lines: Lines,
  { text, offset, range }: { text: string; offset: number; range?: LineRange },
  oldString: string,
): Objection {
  const cause = `old_string is not in ${range ? "the anchored lines" : "the file"}.`;
  const [inWord] = findText(text, oldString);
  if (inWord) {
    const message =
      "old_string occurs only inside longer words. Leave out word, or send the whole.";
    return new Objection("E_NO_MATCH", message, [lines.lineAt(offset + inWord[0])]);
  }
  const alike = findLookAlike(text, oldString);
  if (alike) {
    const [first, last, line] = [alike.start, alike.end - 1, alike.at]
      .map((at) => lines.lineAt(offset + at));
    return new Objection(
      "E_NO_MATCH",
      `${cause} Line ${line} has ${alike.found} where old_string has ${alike.wanted}. ` +
        "Copy the text from the rows, or edit by anchor.",
      [line, ...lineRange(first, last)],
    );
  }
  const message = `${cause} Copy the current text exactly, or edit by anchor.`;
  if (range) return new Objection("E_NO_MATCH", message, around(...range));
  const part = findLongestPart(text, oldString);
  if (part === undefined) return new Objection("E_NO_MATCH", message);
  const [line, span] = [lines.lineAt(part), oldString.split("\n").length - 1];
  return new Objection("E_NO_MATCH", message, around(line - span, line + span));
}

/** Whether the agent was shown this text in lines that someone else has changed since, or may be. */
function wasLost(resolver: Resolver, transaction: Transaction, oldString: string): boolean {
  const { seen, view, document } = resolver;
  return !!view.disturbed || !!seen.lost?.some(({ hash, lines }) => {
    const earlier = transaction.earlierText(document.path, hash);
    return !earlier || lines.some(([first, next]) => {
      const text = earlier.text.slice(earlier.start(first), earlier.start(next));
      return [findText, findTableText].some((find) => !find(text, oldString).next().done);
    });
  });
}

/** What is unique now may be a twin of the text that is gone, unless it was shown as it is. */
function assertNoTwin(resolver: Resolver, [start, end]: TextRange): void {
  const { lines } = resolver.document;
  try {
    resolver.assertShown(lines.lineAt(start), lines.lineAt(end - 1), true);
  } catch (objection) {
    if (!(objection instanceof Objection) || objection.lines.length === 0) throw objection;
    const message = "The lines that you saw have changed, and old_string now matches text that " +
      "you have not been shown. Check the rows and resend.";
    throw new Objection(objection.code, message, objection.lines);
  }
}
