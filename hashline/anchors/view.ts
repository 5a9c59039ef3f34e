/**
 * What one agent has been shown of one file.
 *
 * @module
 */

import {
  addRange,
  carryRanges,
  firstMissing,
  firstPresent,
  includes,
  type Ranges,
} from "./ranges.ts";
import { hunksBetween, type Run } from "../text/runs.ts";

/** Sets of current line numbers. */
export interface Sight {
  /** Lines whose anchor it was shown. */
  anchored: Ranges;
  /** Lines whose whole text it was shown, or wrote. */
  known: Ranges;
  /** Lines whose successor is no longer the one that it saw. */
  broken: Ranges;
}

/** One agent's record of one file. */
export interface View extends Sight {
  agent: string;
  /** Set once it has read the file: whether nobody else has changed the file since. */
  current?: boolean;
  /** Whether someone else has changed the file since it last knew all of it. */
  disturbed?: boolean;
  /** The last line of the rows shown last, from which the next page goes on. */
  edge?: number;
  /** The model's message that last touched the file. */
  message?: number;
  /** The sight from before that message, whose other calls were written without its results. */
  earlier?: Sight;
}

/** A view that holds nothing. */
export function blankView(agent: string): View {
  return { agent, anchored: [], known: [], broken: [] };
}

/** Notes which of the model's messages is calling. `blind` calls cannot see each other's rows. */
export function enterMessage(view: View, message: number | undefined, blind = false): void {
  const { anchored, known, broken } = view;
  if (!blind) delete view.earlier;
  else if (view.message !== message || !view.earlier) {
    view.earlier = structuredClone({ anchored, known, broken });
  }
  view.message = message;
}

/** The sights that a change must keep in step. */
export function sightsOf(view: View): Sight[] {
  return view.earlier ? [view, view.earlier] : [view];
}

/** A change, as a view needs to know it. */
export interface Passage {
  /** The lines that keep their identity. */
  runs: readonly Run[];
  /** Lines in the new version. */
  total: number;
  /** Whether this agent asked for the change line by line, so that it knows what became adjacent. */
  isOwn: boolean;
}

/** Moves a view on to the file's next version. */
export function carryView(view: View, { runs, total, isOwn }: Passage): void {
  delete view.edge;
  if (!isOwn) Object.assign(view, { disturbed: true }, view.current && { current: false });
  for (const sight of sightsOf(view)) {
    const wasBroken = sight.broken;
    sight.anchored = carryRanges(sight.anchored, runs);
    sight.known = carryRanges(sight.known, runs);
    sight.broken = carryRanges(sight.broken, runs);
    // The agent's own edit does not teach it of a break that it touches, so the break moves on.
    const ends = isOwn
      ? hunksBetween(runs, Infinity, total)
        .filter(({ oldLine, oldCount }) =>
          firstPresent(wasBroken, oldLine - (oldCount ? 0 : 1)) < oldLine + oldCount
        )
        .map(({ newLine, newCount }) => newLine + newCount - 1)
      : runs.map(([, newLine, count]) => newLine + count - 1)
        .filter((last) => includes(sight.known, last) || includes(sight.anchored, last));
    for (const last of ends) if (last < total) addRange(sight.broken, last);
  }
}

/** Notes that the agent has read the file, or written all of it. */
export function markRead(view: View, total: number): void {
  view.current = true;
  if (firstMissing(view.known, 1) > total && view.broken.length === 0) delete view.disturbed;
}
