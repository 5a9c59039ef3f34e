import { around, Objection, type Resolver } from "../anchors/resolve.ts";
import { lineRange } from "../anchors/show.ts";
import type { Transaction } from "../state/transaction.ts";
import type { Lines } from "../text/lines.ts";
import { findTableText, findText, type TextRange } from "./find_text.ts";
import { findLongestPart, findLookAlike } from "./near_miss.ts";
import type { TextEdit } from "./request.ts";

/** Occurrences listed when text occurs more than once. */
const MAX_LISTED = 10;
/** Occurrences counted for that refusal. */
const MAX_COUNTED = 1000;
const MARKDOWN = /\.(md|markdown|mdx)$/i;

/**
 * Decides which text an `old_string` means: its one occurrence, or with `replaceAll` each of them.
 *
 * @throws {Objection} If there is none, or there is doubt.
 */
export function locateText(
  resolver: Resolver,
  transaction: Transaction,
  { anchor, end, oldString, replaceAll }: TextEdit,
): TextRange[] {
  const { lines, path } = resolver.document;
  const range = anchor && resolver.range(anchor, end);
  if (range) resolver.assertShown(...range, true);
  const offset = range ? lines.start(range[0]) : 0;
  const text = range ? lines.text.slice(offset, lines.start(range[1] + 1)) : lines.text;

  const exact = collect(findText(text, oldString), offset, replaceAll);
  const mayBePadded = exact.length === 0 && MARKDOWN.test(path);
  const found = mayBePadded ? collect(findTableText(text, oldString), offset, false) : exact;
  if (found.length === 0) throw notFound(lines, { text, offset, range }, oldString);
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
  if (!range && wasLost(resolver, transaction, oldString)) assertNoTwin(resolver, found[0]);
  return found;
}

/** All occurrences that do not overlap; or, to judge whether there is but one, the first of any. */
function collect(ranges: Iterable<TextRange>, offset: number, all: boolean): TextRange[] {
  const found: TextRange[] = [];
  for (const [start, end] of ranges) {
    if (all && found.length && offset + start < found.at(-1)![1]) continue;
    found.push([offset + start, offset + end]);
    if (!all && found.length > MAX_COUNTED) break;
  }
  return found;
}

function notFound(
  lines: Lines,
  { text, offset, range }: { text: string; offset: number; range?: [number, number] },
  oldString: string,
): Objection {
  const cause = `old_string is not in ${range ? "the anchored lines" : "the file"}.`;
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
