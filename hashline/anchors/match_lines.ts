import type { Lines } from "../text/lines.ts";
import { appendRun, type Run } from "./runs.ts";

/** Alternative places tried for one line before its neighbours are given up as doubtful. */
const MAX_RIVALS = 64;
const UNCLAIMED = -1;
const CONTESTED = -2;

/**
 * Decides which lines kept their identity through a change that was made elsewhere.
 *
 * A diff would not do: it picks one of several equally good alignments, and this must pick none.
 * Exact runs grow from the file's ends and from lines that are unique in both versions. A run is
 * trusted if it touches an end, holds two unique lines, or has stayed in place among changed lines.
 * Every run, trusted or not, claims its lines, and a line that two runs pair differently is given up.
 *
 * @returns The surviving runs, ordered by old line. They cross where a block has moved.
 */
export function matchLines(before: Lines, after: Lines): Run[] {
  const old = before.slice();
  const fresh = after.slice();
  const partner = pairUniqueLines(old, fresh);
  const claims = new Claims(old, fresh);
  let trusted = [claims.grow(0, 0), claims.grow(old.length - 1, fresh.length - 1)];
  const short: Run[] = [];

  for (let index = 0; index < old.length; index++) {
    if (partner[index] < 0) continue;
    const run = claims.grow(index, partner[index]);
    const [from, to, count] = run;
    let unique = 0;
    for (let at = from; at < from + count; at++) if (partner[at] === at - from + to) unique++;
    if (unique >= 2) trusted.push(run);
    else if (count >= 2) short.push(run);
    index = Math.max(index, from + count - 1);
  }
  // Where lines were only reordered, one unique line is enough to tell a block.
  if (claims.complete) trusted = trusted.concat(short);
  for (const [from, to] of findUnmoved(old, fresh, trusted, partner)) {
    const [first, , count] = trusted.at(-1)!;
    if (from < first || from >= first + count) trusted.push(claims.grow(from, to));
  }
  claims.challengeEdges(trusted, partner);
  claims.challengeMoves(trusted);

  const kept = new Uint8Array(old.length);
  for (const [from, , count] of trusted) kept.fill(1, from, from + count);
  const runs: Run[] = [];
  for (let index = 0; index < old.length; index++) {
    const to = claims.forward[index];
    if (kept[index] && to >= 0 && claims.backward[to] === index) {
      appendRun(runs, index + 1, to + 1, 1);
    }
  }
  return runs;
}

/**
 * Finds lines that stayed in place in a gap that is as long as it was. Such a line is unique, or
 * else the whole gap differs in white space alone.
 */
function findUnmoved(
  old: string[],
  fresh: string[],
  trusted: readonly Run[],
  partner: Int32Array,
): [from: number, to: number][] {
  const ends: Run[] = [[0, 0, 0], [old.length, fresh.length, 0]];
  const ordered = [
    ends[0],
    ...trusted.filter((run) => run[2]).sort((a, b) => a[0] - b[0]),
    ends[1],
  ];
  return ordered.slice(1).flatMap(([end, freshEnd], index) => {
    const [from, to, count] = ordered[index];
    const shift = to - from;
    if (freshEnd - end !== shift) return [];
    const gap = Array.from({ length: end - from - count }, (_, at) => from + count + at);
    const isReindented = gap.every((at) => old[at].trim() === fresh[at + shift].trim());
    return gap.filter((at) =>
      isReindented ? old[at] === fresh[at + shift] : partner[at] === at + shift
    )
      .map((at): [number, number] => [at, at + shift]);
  });
}

/**
 * For each old line that is unique in both versions, its new index; otherwise -1. Indentation does
 * not make a line unique, or re-indenting one block could pass it off as its deeper twin.
 */
function pairUniqueLines(old: string[], fresh: string[]): Int32Array {
  const firstIndex = new Map<string, number>();
  const partner = new Int32Array(old.length).fill(UNCLAIMED);
  old.forEach((line, index) => {
    const key = line.trim();
    const first = firstIndex.get(key);
    if (first === undefined) firstIndex.set(key, index);
    else partner[first] = CONTESTED;
  });
  fresh.forEach((line, index) => {
    const first = firstIndex.get(line.trim());
    if (first !== undefined) partner[first] = partner[first] === UNCLAIMED ? index : CONTESTED;
  });
  return partner.map((to, index) => to >= 0 && old[index] === fresh[to] ? to : UNCLAIMED);
}

/** Which line of the other version each line is paired with. Indexes here start at 0. */
class Claims {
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
   * A run's edge may have grown by chance over lines such as `}` that belong to a block with no
   * unique line. That block's own run would go on into the unexplained lines beside the edge, so
   * this grows runs from those, to contest the edge.
   */
  challengeEdges(trusted: Run[], partner: Int32Array): void {
    const looseOld = indexLoose(this.#old, this.forward);
    const looseFresh = indexLoose(this.#fresh, this.backward);
    for (const [from, to, count] of trusted) {
      for (const [edge, step] of count ? [[0, -1], [count - 1, 1]] : []) {
        if (partner[from + edge] >= 0) continue;
        const [oldNext, freshNext] = [from + edge + step, to + edge + step];
        const rivals = [
          ...(looseFresh.get(this.#old[oldNext]) ?? []).map((at) => [oldNext, at]),
          ...(looseOld.get(this.#fresh[freshNext]) ?? []).map((at) => [at, freshNext]),
        ];
        if (rivals.length > MAX_RIVALS) {
          for (let at = edge; at >= 0 && at < count && partner[from + at] < 0; at -= step) {
            this.forward[from + at] = CONTESTED;
          }
          continue;
        }
        for (const [oldAt, freshAt] of rivals) {
          if (this.#equal(oldAt - step, freshAt - step)) this.grow(oldAt, freshAt);
        }
      }
    }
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
