import type { Run } from "../text/runs.ts";

/** Alternative places tried for one line before its neighbours are given up as doubtful. */
const MAX_RIVALS = 64;

/** No run pairs the line. */
export const UNCLAIMED = -1;
/** The line could be paired in more than one way. */
export const CONTESTED = -2;

/** Which line of the other version each line is paired with. Indexes here start at 0. */
export class Claims {
  readonly forward: Int32Array;
  readonly backward: Int32Array;
  readonly #old: string[];
  readonly #fresh: string[];

  constructor(old: string[], fresh: string[]) {
    this.#old = old;
    this.#fresh = fresh;
    this.forward = new Int32Array(old.length).fill(UNCLAIMED);
    this.backward = new Int32Array(fresh.length).fill(UNCLAIMED);
  }

  /** Whether every line of both versions is claimed. */
  get complete(): boolean {
    return !this.forward.includes(UNCLAIMED) && !this.backward.includes(UNCLAIMED);
  }

  /** Claims the longest exact run through a pair of lines, which is empty if they differ. */
  grow(from: number, to: number): Run {
    if (!this.#equal(from, to)) return [0, 0, 0];
    while (this.#equal(from - 1, to - 1)) from--, to--;
    let count = 0;
    for (; this.#equal(from + count, to + count); count++) {
      claim(this.forward, from + count, to + count);
      claim(this.backward, to + count, from + count);
    }
    return [from, to, count];
  }

  /**
   * A run's tail, the lines past its last unique one, may have grown by chance over lines such as
   * `}` that belong elsewhere. This looks for where else they could belong.
   *
   * @param partner The new index of each unique old line, else negative.
   */
  challengeTails(trusted: Run[], partner: Int32Array): void {
    const looseOld = indexLoose(this.#old, this.forward);
    const looseFresh = indexLoose(this.#fresh, this.backward);
    const doubtful: number[][] = [];
    const rivals: number[][][] = [];
    for (const [from, to, count] of trusted) {
      for (const [edge, step] of count ? [[0, -1], [count - 1, 1]] : []) {
        const tail = [];
        for (let at = edge; at >= 0 && at < count && partner[from + at] < 0; at -= step) {
          tail.push(from + at);
        }
        if (tail.length === 0) continue;
        const [oldNext, freshNext] = [from + edge + step, to + edge + step];

        // A twin in the gap beside the tail may be the true line, as when a function is changed
        // and another with the same ending is added below it. That excepts a gap that was rewritten
        // in place, and blank lines, which nearly every gap has.
        const removed = [...gapFrom(this.#old, this.forward, oldNext, step)];
        const added = [...gapFrom(this.#fresh, this.backward, freshNext, step)];
        const gap = new Set(removed.length === added.length ? [] : [...removed, ...added]);
        // A block with no unique line may have moved, taking the tail and the gap's first line.
        const seeds = [
          ...(looseFresh.get(this.#old[oldNext]) ?? []).map((at) => [oldNext, at]),
          ...(looseOld.get(this.#fresh[freshNext]) ?? []).map((at) => [at, freshNext]),
        ];
        if (seeds.length > MAX_RIVALS) doubtful.push(tail);
        else {
          doubtful.push(tail.filter((at) => this.#old[at] !== "" && gap.has(this.#old[at])));
          rivals.push(
            seeds.filter(([oldAt, freshAt]) => this.#equal(oldAt - step, freshAt - step)),
          );
        }
      }
    }
    for (const [from, to] of rivals.flat()) this.grow(from, to);
    for (const at of doubtful.flat()) this.forward[at] = CONTESTED;
  }

  /**
   * What looks like a moved block may be a copy whose original was then altered. So where runs
   * cross, a line is given up if its text also stands among the unexplained new lines.
   */
  challengeMoves(trusted: Run[]): void {
    const runs = trusted.filter(([from, to]) => from > 0 || to > 0).sort((a, b) => a[0] - b[0]);
    if (runs.every(([, to], index) => index === 0 || to >= runs[index - 1][1])) return;
    const unexplained = new Set(this.#fresh.filter((_, at) => this.backward[at] === UNCLAIMED));
    for (const [from, to, count] of runs) {
      if (from + count === this.#old.length && to + count === this.#fresh.length) continue;
      for (let at = from; at < from + count; at++) {
        if (unexplained.has(this.#old[at])) this.forward[at] = CONTESTED;
      }
    }
  }

  #equal(from: number, to: number): boolean {
    return from >= 0 && from < this.#old.length && this.#old[from] === this.#fresh[to];
  }
}

function claim(claims: Int32Array, index: number, other: number): void {
  claims[index] = claims[index] === UNCLAIMED || claims[index] === other ? other : CONTESTED;
}

/** The lines from an index on, in one direction, up to the first that a run pairs beyond doubt. */
function* gapFrom(
  lines: string[],
  claims: Int32Array,
  start: number,
  step: number,
): Generator<string> {
  for (let at = start; claims[at] < 0; at += step) yield lines[at];
}

/** Indexes the lines that no run pairs beyond doubt, by their text. */
function indexLoose(lines: string[], claims: Int32Array): Map<string, number[]> {
  const loose = new Map<string, number[]>();
  claims.forEach((other, index) => {
    if (other >= 0) return;
    const places = loose.get(lines[index]);
    if (!places) loose.set(lines[index], [index]);
    else if (places.length <= MAX_RIVALS) places.push(index);
  });
  return loose;
}
