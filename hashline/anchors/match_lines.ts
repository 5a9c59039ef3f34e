import type { Lines } from "../text/lines.ts";
import { Claims, CONTESTED, UNCLAIMED } from "./claims.ts";
import { appendRun, type Run } from "../text/runs.ts";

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
  claims.challengeTails(trusted, partner);
  claims.challengeCopies(trusted);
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
