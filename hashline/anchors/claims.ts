/**
 * The pairing of two versions' lines, and the doubts that undo a pair. Indexes here start at 0.
 *
 * @module
 */

import { countSame } from "../text/count_same.ts";
import type { Lines } from "../text/lines.ts";
import type { Run } from "../text/runs.ts";
import type { Twins } from "./twins.ts";

/** Other pairings tried for one tail before it is given up as doubtful. */
const MAX_RIVALS = 64;

/** No run pairs the line. */
const UNCLAIMED = -1;
/** The line could be paired in more than one way. */
const CONTESTED = -2;

const NO_RUN: Run = [0, 0, 0];

const UP = -1;
const DOWN = 1;

/** A line of the old version, and one of the new. */
type Pair = [oldIndex: number, newIndex: number];

/** The lines at one end of a run that lie past its last unique line. */
interface Tail {
  /** Their indexes in the old version. */
  lines: number[];
  /** The way out of the run at this end. */
  direction: typeof UP | typeof DOWN;
  /** The first line outside the run, in each version. */
  next: Pair;
}

/** Which line of the other version each line is paired with. */
export class Claims {
  /** For each old line: its new index, `UNCLAIMED` or `CONTESTED`. */
  readonly forward: Int32Array;
  /** The same for each new line. */
  readonly backward: Int32Array;
  readonly #old: Lines;
  readonly #fresh: Lines;
  readonly #twins: Twins;

  constructor(old: Lines, fresh: Lines, twins: Twins) {
    this.#twins = twins;
    this.#old = old;
    this.#fresh = fresh;
    this.forward = new Int32Array(old.count).fill(UNCLAIMED);
    this.backward = new Int32Array(fresh.count).fill(UNCLAIMED);
  }

  /** Whether every line of both versions is claimed. */
  get complete(): boolean {
    return !this.forward.includes(UNCLAIMED) && !this.backward.includes(UNCLAIMED);
  }

  /**
   * Claims the longest exact run through a pair of lines, which is empty if they differ. A line that
   * another run has paired differently becomes contested.
   */
  grow(from: number, to: number): Run {
    if (!this.#equal(from, to)) return [0, 0, 0];
    const above = countSame(this.#old, from + 1, this.#fresh, to + 1, "up") - 1;
    const count = above + countSame(this.#old, from + 1, this.#fresh, to + 1, "down");
    claim(this.forward, from - above, to - above, count);
    claim(this.backward, to - above, from - above, count);
    return [from - above, to - above, count];
  }

  /**
   * Contests the lines over which a run may have grown by chance.
   *
   * ```text
   * old: web  image 1  enabled
   * new: web  image 2  enabled  db  image 3  enabled
   * ```
   *
   * The run from the files' ends pairs the old `enabled` with the last one, which is `db`'s. No
   * unique line vouches for that pair, and the gap beside it holds a twin, so it is given up.
   */
  challengeTails(trusted: Run[]): void {
    const unpairedOld = indexUnpaired(this.#old, this.forward);
    const unpairedFresh = indexUnpaired(this.#fresh, this.backward);
    const doubtful: number[][] = [];
    const rivals: Pair[][] = [];
    for (const tail of trusted.flatMap((run) => tailsOf(run, this.#twins))) {
      // The line just outside the run may turn up elsewhere, with the tail's last line beside it.
      // A block without a unique line has then moved, and may have taken the tail along.
      const [oldNext, freshNext] = tail.next;
      const elsewhere = [
        ...(unpairedFresh.get(textAt(this.#old, oldNext)) ?? []).map((at): Pair => [oldNext, at]),
        ...(unpairedOld.get(textAt(this.#fresh, freshNext)) ?? []).map((
          at,
        ): Pair => [at, freshNext]),
      ];
      if (elsewhere.length > MAX_RIVALS) {
        doubtful.push(tail.lines);
        continue;
      }
      doubtful.push(this.#withTwinInGap(tail));
      rivals.push(
        elsewhere.filter(([from, to]) => this.#equal(from - tail.direction, to - tail.direction)),
      );
    }
    // Claims change only now, so that the order of the tails does not matter.
    for (const [from, to] of rivals.flat()) this.grow(from, to);
    for (const at of doubtful.flat()) this.forward[at] = CONTESTED;
  }

  /**
   * Contests the lines of a block that seems to have moved, but may be a copy.
   *
   * ```text
   * old: a  b  c   x  y
   * new: a  b  C   x  y  b  c
   * ```
   *
   * Either `b c` moved down, or it was copied there and the original was then altered. So where runs
   * cross, a line is given up if its text also stands among the new lines that nothing explains.
   */
  challengeMoves(trusted: Run[]): void {
    // A run that starts or ends both versions has not moved.
    const runs = trusted.filter(([from, to]) => from > 0 || to > 0).sort((a, b) => a[0] - b[0]);
    const isInOrder = runs.every(([, to], index) => index === 0 || to >= runs[index - 1][1]);
    if (isInOrder) return;
    const unexplained = new Set(
      this.#fresh.slice().filter((_, at) => this.backward[at] === UNCLAIMED),
    );
    for (const [from, to, count] of runs) {
      if (from + count === this.#old.count && to + count === this.#fresh.count) continue;
      for (let at = from; at < from + count; at++) {
        if (unexplained.has(this.#old.at(at + 1))) this.forward[at] = CONTESTED;
      }
    }
  }

  /**
   * Contests the runs that are probably copies, of which the original has since been damaged.
   *
   * ```text
   * old: top  a  b  c  d  end
   * new: a  b  c  d  top  c  d  end
   * ```
   *
   * `a b` is unique, and seems to have moved up. But it came with a second `c d`, so all four were
   * copied, and the old `a b` is gone. A run is given up if a third of its lines are doubled like
   * that. If it has jumped over a longer run, one is enough, and so are new lines in its old place.
   */
  challengeCopies(trusted: Run[]): void {
    const byStart = new Map(trusted.filter((run) => run[2] > 0).map((run) => [run[0], run]));
    const runs = [...byStart.values()].sort((a, b) => a[0] - b[0]);
    const copies = runs.filter((run, index) => {
      const [from, to, count] = run;
      const startsBoth = from === 0 && to === 0;
      const endsBoth = from + count === this.#old.count && to + count === this.#fresh.count;
      if (startsBoth || endsBoth) return false;
      const doubled = this.#countDoubled(run);
      if (doubled >= count / 3) return true;
      const [above, below] = [runs[index - 1] ?? NO_RUN, runs[index + 1] ?? NO_RUN];
      const hasJumped = (to < above[1] && count < above[2]) || (to > below[1] && count < below[2]);
      return hasJumped && (doubled > 0 || this.#isRefilled(run, above));
    });
    for (const [from, , count] of copies) this.forward.fill(CONTESTED, from, from + count);
  }

  /** Counts a run's lines that were unique, and that another run now pairs too. */
  #countDoubled([from, , count]: Run): number {
    let doubled = 0;
    for (let at = from; at < from + count; at++) {
      if (this.forward[at] === CONTESTED && !this.#twins.isRepeated(at)) doubled++;
    }
    return doubled;
  }

  /** Whether new lines stand where a run was, counting from the run that was above it. */
  #isRefilled([from, , count]: Run, [aboveFrom, aboveTo]: Run): boolean {
    const start = aboveTo + from - aboveFrom;
    const oldPlace = this.backward.subarray(start, start + count);
    return oldPlace.length === count && oldPlace.every((claim) => claim === UNCLAIMED);
  }

  /** The lines of a tail whose text also stands in the unpaired gap beside it. */
  #withTwinInGap({ lines, direction, next: [oldNext, freshNext] }: Tail): number[] {
    const removed = [...gapFrom(this.#old, this.forward, oldNext, direction)];
    const added = [...gapFrom(this.#fresh, this.backward, freshNext, direction)];
    // A gap that kept its length was rewritten in place, so the tail has not slid.
    if (removed.length === added.length) return [];
    const gap = new Set([...removed, ...added]);
    // Nearly every gap has a blank line, which is therefore no sign.
    gap.delete("");
    return lines.filter((at) => gap.has(this.#old.at(at + 1)));
  }

  #equal(from: number, to: number): boolean {
    const text = textAt(this.#old, from);
    return text !== undefined && text === textAt(this.#fresh, to);
  }
}

/** A line's text, or `undefined` outside the file. */
function textAt(lines: Lines, index: number): string | undefined {
  return index >= 0 && index < lines.count ? lines.at(index + 1) : undefined;
}

/** Pairs `count` lines from `first` on with those from `firstOther` on. */
function claim(claims: Int32Array, first: number, firstOther: number, count: number): void {
  for (let index = first, other = firstOther; index < first + count; index++, other++) {
    const isFree = claims[index] === UNCLAIMED || claims[index] === other;
    claims[index] = isFree ? other : CONTESTED;
  }
}

/** The tails at a run's upper and lower end. An end whose last line is unique has none. */
function tailsOf([from, to, count]: Run, twins: Twins): Tail[] {
  const tails: Tail[] = [];
  for (const direction of [UP, DOWN] as const) {
    const edge = direction === UP ? 0 : count - 1;
    const lines: number[] = [];
    for (let at = edge; at >= 0 && at < count; at -= direction) {
      if (twins.partnerOf(from + at) >= 0) break;
      lines.push(from + at);
    }
    const next: Pair = [from + edge + direction, to + edge + direction];
    if (lines.length > 0) tails.push({ lines, direction, next });
  }
  return tails;
}

/** The lines from an index on, in one direction, up to the first that a run pairs beyond doubt. */
function* gapFrom(
  lines: Lines,
  claims: Int32Array,
  start: number,
  direction: number,
): Generator<string> {
  for (let at = start; claims[at] < 0; at += direction) yield lines.at(at + 1);
}

/** Indexes the lines that no run pairs beyond doubt, by their text. */
function indexUnpaired(lines: Lines, claims: Int32Array): Map<string | undefined, number[]> {
  const unpaired = new Map<string, number[]>();
  for (let index = 0; index < claims.length; index++) {
    if (claims[index] >= 0) continue;
    const text = lines.at(index + 1);
    const indexes = unpaired.get(text);
    if (!indexes) unpaired.set(text, [index]);
    else if (indexes.length <= MAX_RIVALS) indexes.push(index);
  }
  return unpaired;
}
