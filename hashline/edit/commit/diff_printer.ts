import type { DiffHunk, Hunk, LineDetail } from "../../results.ts";
import type { Lines } from "../../text/lines.ts";
import { appendRun, hunksBetween, type Run } from "../../text/runs.ts";

const CONTEXT = 3;
const LINE_CHARACTERS = 500;
/** Characters shown before the first change in a longer line. */
const LEAD_CHARACTERS = 100;
/** Lines of the other side among which a long line's counterpart is sought. */
const MAX_CANDIDATES = 20;
/** What a line's details add to the size, about. */
const DETAIL_CHARACTERS = 30;

type Ending = NonNullable<LineDetail["ending"]>;

/** A part of a line. `end` is exclusive. */
interface Span {
  start: number;
  end: number;
}

const NO_CHANGE: Span = { start: 0, end: 0 };

/** Consecutive lines of one version. */
interface Stretch {
  lines: Lines;
  first: number;
  count: number;
}

/** Draws the diffs of one batch, within a shared size. */
export class DiffPrinter {
  #lines = 2500;
  #characters = 200_000;

  /** Whether the size has run out. */
  get full(): boolean {
    return this.#lines < 0 || this.#characters < 0;
  }

  /**
   * A unified diff, with hunks joined where their context meets. As in git's, a line whose ending
   * has changed is removed and added.
   *
   * @param kept The lines whose text stayed.
   * @returns The diff, and how many of the kept lines have another ending.
   */
  print(
    before: Lines,
    after: Lines,
    kept: readonly Run[],
  ): { diff: DiffHunk[]; changedEndings?: number } {
    const same = withSameEnding(before, after, kept);
    const changedEndings = countLines(kept) - countLines(same);
    const diff = this.#printHunks(before, after, hunksBetween(same, before.count, after.count));
    return { diff, ...changedEndings > 0 && { changedEndings } };
  }

  #printHunks(before: Lines, after: Lines, hunks: readonly Hunk[]): DiffHunk[] {
    const diff: DiffHunk[] = [];
    const addContext = (first: number, next: number) =>
      this.#add(diff.at(-1)!, " ", { lines: after, first, count: next - first });
    let shownTo = -Infinity;
    for (const [index, { oldLine, oldCount, newLine, newCount }] of hunks.entries()) {
      if (this.full) break;
      const first = Math.max(newLine - CONTEXT, shownTo, 1);
      if (first > shownTo) {
        diff.push({ oldLine: oldLine - newLine + first, newLine: first, lines: [] });
      }
      const removed = { lines: before, first: oldLine, count: oldCount };
      const added = { lines: after, first: newLine, count: newCount };
      addContext(first, newLine);
      this.#add(diff.at(-1)!, "-", removed, added);
      this.#add(diff.at(-1)!, "+", added, removed);
      shownTo = Math.min(
        newLine + newCount + CONTEXT,
        hunks[index + 1]?.newLine ?? after.count + 1,
      );
      addContext(newLine + newCount, shownTo);
    }
    return diff;
  }

  /** Adds the lines of `own`, which took the place of `other`, or gave way to it. */
  #add(hunk: DiffHunk, sign: string, own: Stretch, other?: Stretch): void {
    for (let offset = 0; offset < own.count; offset++) {
      const whole = own.lines.at(own.first + offset);
      const isLong = whole.length > LINE_CHARACTERS;
      const { text, ...cut } = isLong
        ? excerpt(whole, findChange(whole, offset, own, other))
        : { text: whole };
      const ending = other && findChangedEnding(offset, own, other);
      const detail = { ...cut, ...ending && { ending } };
      const hasDetail = isLong || ending !== undefined;
      this.#lines--;
      this.#characters -= text.length + (hasDetail ? DETAIL_CHARACTERS : 0);
      if (this.full) return;
      if (hasDetail) (hunk.details ??= {})[hunk.lines.length] = detail;
      hunk.lines.push(sign + text);
    }
  }
}

function endingAt(lines: Lines, line: number): Ending {
  const length = lines.start(line + 1) - lines.end(line);
  return length === 0 ? "none" : length === 1 ? "LF" : "CRLF";
}

function withSameEnding(before: Lines, after: Lines, kept: readonly Run[]): Run[] {
  const same: Run[] = [];
  for (const [oldLine, newLine, count] of kept) {
    if (before.span(oldLine, count) === after.span(newLine, count)) {
      appendRun(same, oldLine, newLine, count);
      continue;
    }
    let start = 0;
    for (let offset = 0; offset < count; offset++) {
      if (endingAt(before, oldLine + offset) === endingAt(after, newLine + offset)) continue;
      appendRun(same, oldLine + start, newLine + start, offset - start);
      start = offset + 1;
    }
    appendRun(same, oldLine + start, newLine + start, count - start);
  }
  return same;
}

function countLines(runs: readonly Run[]): number {
  return runs.reduce((sum, [, , count]) => sum + count, 0);
}

/** A line's ending, if it sets the line apart from its counterpart. */
function findChangedEnding(offset: number, own: Stretch, other: Stretch): Ending | undefined {
  if (other.count === 0) return undefined;
  const ending = endingAt(own.lines, own.first + offset);
  const isLast = offset === own.count - 1;
  const theirOffset = isLast ? other.count - 1 : Math.min(offset, other.count - 1);
  const theirs = endingAt(other.lines, other.first + theirOffset);
  // Against a missing ending, an ordinary one needs no word.
  return ending === theirs || theirs === "none" ? undefined : ending;
}

/** From where to where a line differs from the line of the other side that is most like it. */
function findChange(text: string, offset: number, own: Stretch, other?: Stretch): Span {
  if (!other) return NO_CHANGE;
  let change: Span | undefined;
  const first = own.count === other.count ? offset : Math.max(0, offset - MAX_CANDIDATES / 2);
  const count = own.count === other.count ? 1 : Math.min(MAX_CANDIDATES, other.count - first);
  for (const candidate of other.lines.slice(other.first + first, Math.max(0, count))) {
    let [start, end] = [0, text.length];
    while (start < end && text[start] === candidate[start]) start++;
    if (change && start <= change.start) continue;
    const growth = candidate.length - text.length;
    while (end > start && text[end - 1] === candidate[end - 1 + growth]) end--;
    change = { start, end };
  }
  return change ?? NO_CHANGE;
}

/** The part of a long line around the start of its change, with "…" wherever it is cut. */
function excerpt(whole: string, change: Span): { text: string } & LineDetail {
  const isFarIn = change.start > LINE_CHARACTERS - LEAD_CHARACTERS;
  const start = isFarIn ? change.start - LEAD_CHARACTERS : 0;
  const end = start + LINE_CHARACTERS;
  // Either cut may fall inside a surrogate pair.
  const part = whole.slice(start, end).replace(/^[\uDC00-\uDFFF]|[\uD800-\uDBFF]$/g, "");
  return {
    text: (start > 0 ? "…" : "") + part + (end < whole.length ? "…" : ""),
    clipped: whole.length,
    ...change.end > end && { changesOn: true },
  };
}
