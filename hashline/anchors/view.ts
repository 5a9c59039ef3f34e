/**
 * What one agent has been shown of one file.
 *
 * @module
 */

import { followLines, hunksBetween, type Run } from "../text/runs.ts";
import {
  addRange,
  addRanges,
  carryRanges,
  firstMissing,
  firstPresent,
  includes,
  type Ranges,
  removeRange,
} from "./ranges.ts";

/** Earlier versions that a view remembers one by one. */
const MAX_LOST = 16;

/** Lines that an agent knew in an earlier version, and that someone else then changed or parted. */
export interface LostLines {
  /** The hash of that version; empty where it is no longer known. */
  hash: string;
  /** Each stretch of known lines that did not survive whole, as that version numbered it. */
  lines: Ranges;
}

/** What an agent has seen of a file, as sets of current line numbers. */
export interface Seen {
  /** Lines whose anchor it was shown. */
  anchored: Ranges;
  /** Lines whose whole text it was shown, or wrote. */
  known: Ranges;
  /**
   * Lines that are no longer followed by the line that it saw below them. It read `a b c`, and
   * someone removed `b`: `a` is broken, so the range from `a` to `c` is refused.
   */
  broken: Ranges;
  /** What it may still believe the file to hold. Knowing all of the file again clears it. */
  lost?: LostLines[];
  /** Set once it has read the file: whether nobody else has changed the file since. */
  current?: boolean;
}

/** One agent's record of one file. */
export interface View extends Seen {
  agent: string;
  /** The lines that it has read again since someone else changed the file. */
  reread?: Ranges;
  /** Set where it has lost lines, and `lost` cannot say which. */
  disturbed?: boolean;
  /** The last line of the rows shown last, from which the next page goes on. */
  edge?: number;
  /** The model's message that last touched the file. */
  message?: number;
  /** What it had seen before that message, whose calls were written without each other's results. */
  earlier?: Seen;
}

/** A view that holds nothing. */
export function blankView(agent: string): View {
  return { agent, anchored: [], known: [], broken: [] };
}

/**
 * Notes which of the model's messages is calling.
 *
 * @param sentTogether Whether the message's calls were all written before any result. An edit is
 * then judged by what was seen before the message, not by the rows that a read in it has just shown.
 */
export function enterMessage(view: View, message: number | undefined, sentTogether = false): void {
  const { anchored, known, broken, lost, current } = view;
  if (!sentTogether) delete view.earlier;
  else if (view.message !== message || !view.earlier) {
    view.earlier = structuredClone({ anchored, known, broken, lost, current });
  }
  view.message = message;
}

/** What the agent has seen by now and, if that is kept, before this message. Changes update both. */
export function seenRecords(view: View): Seen[] {
  return view.earlier ? [view, view.earlier] : [view];
}

/** A change of the file, as a view needs to know it. */
export interface ViewedChange {
  /** The lines that keep their identity. */
  runs: readonly Run[];
  /** The hash of the old version. */
  from: string;
  /** Lines in the new version. */
  total: number;
  /** Whether this agent asked for the change line by line, so that it knows what became adjacent. */
  isOwn: boolean;
}

/** Moves a view on to the file's next version. */
export function carryView(view: View, { runs, from, total, isOwn }: ViewedChange): void {
  delete view.edge;
  delete view.reread;
  for (const seen of seenRecords(view)) {
    if (!isOwn && seen.current) seen.current = false;
    if (!isOwn) noteLoss(seen, runs, from);
    const wasBroken = seen.broken;
    seen.anchored = carryRanges(seen.anchored, runs);
    seen.known = carryRanges(seen.known, runs);
    seen.broken = carryRanges(seen.broken, runs);
    const breaks = isOwn ? inheritedBreaks(wasBroken, runs, total) : newBreaks(seen, runs);
    // Nothing follows the last line, so no range can run over a break there.
    addLines(seen.broken, breaks.filter((line) => line < total));
  }
}

function noteLoss(seen: Seen, runs: readonly Run[], hash: string): void {
  const shown = structuredClone(seen.known);
  addRanges(shown, seen.anchored);
  const lines = shown.filter(([start, end]) => {
    const [piece] = followLines(runs, start, end);
    return !piece.kept || piece.count < end - start;
  });
  if (lines.length === 0) return;
  const lost = seen.lost ?? [];
  seen.lost = lost.length < MAX_LOST ? [...lost, { hash, lines }] : [{ hash: "", lines: [] }];
}

function addLines(ranges: Ranges, lines: readonly number[]): void {
  addRanges(ranges, lines.map((line) => [line, line + 1]));
}

/** After someone else's change, each run of surviving lines ends in a line with a new successor. */
function newBreaks({ known, anchored }: Seen, runs: readonly Run[]): number[] {
  return runs.map(([, newLine, count]) => newLine + count - 1)
    .filter((last) => includes(known, last) || includes(anchored, last));
}

/**
 * The agent's own edit makes no break, but it must not erase one either.
 *
 * It read `a b c d`, and someone removed `c`, so `b` is broken. It now replaces `b` with `x y`, and
 * still believes that `c` comes next. So the break passes to `y`, the last of the new lines.
 */
function inheritedBreaks(wasBroken: Ranges, runs: readonly Run[], total: number): number[] {
  const breaks: number[] = [];
  for (const { oldLine, oldCount, newLine, newCount } of hunksBetween(runs, Infinity, total)) {
    // An insertion replaces no line; it touches the break of the line above it.
    const firstTouched = oldCount === 0 ? oldLine - 1 : oldLine;
    const touchesBreak = firstPresent(wasBroken, firstTouched) < oldLine + oldCount;
    if (touchesBreak) breaks.push(newLine + newCount - 1);
  }
  return breaks;
}

/**
 * Makes an agent know as much of moved lines at their new place as it did at their old one.
 *
 * @param before Its view of the file that they come from, before the move.
 * @param view Its view of the file that they are now in.
 */
export function copyMovedLines(
  before: View,
  view: View,
  runs: readonly Run[],
  { keepsAnchors, isOwn }: { keepsAnchors: boolean; isOwn: boolean },
): void {
  for (const seen of seenRecords(view)) {
    const old = seen === view ? before : before.earlier ?? before;
    for (const set of ["anchored", "known", "broken"] as const) {
      for (const [, line, count] of runs) {
        // A break at the last line was inherited from the place where the lines have landed.
        removeRange(seen[set], line, set === "broken" ? line + count - 1 : line + count);
      }
      if (set === "anchored" && !keepsAnchors) continue;
      addRanges(seen[set], carryRanges(old[set], runs));
    }
    if (!isOwn) addLines(seen.broken, newBreaks(seen, runs));
  }
}

/**
 * Notes that the agent has read a page of the file, or written all of it.
 *
 * After someone else's change, only all pages make it current again. It may write the file from
 * memory, and a change on a page that it has not read again would be reverted.
 */
export function markRead(view: View, total: number, [first, last] = [1, total]): void {
  if (view.current === false) {
    addRange(view.reread ??= [], first, last + 1);
    if (firstMissing(view.reread, 1) <= total) return;
  }
  view.current = true;
  delete view.reread;
  if (firstMissing(view.known, 1) <= total || view.broken.length) return;
  delete view.lost;
  delete view.disturbed;
}
