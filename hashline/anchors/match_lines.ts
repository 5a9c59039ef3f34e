import type { Lines } from "../text/lines.ts";
import { appendRun, type Run } from "../text/runs.ts";
import { Claims } from "./claims.ts";
import { Twins } from "./twins.ts";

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
export function matchLines(old: Lines, fresh: Lines): Run[] {
  const twins = new Twins(old, fresh);
  const claims = new Claims(old, fresh, twins);
  let trusted = [claims.grow(0, 0), claims.grow(old.count - 1, fresh.count - 1)];
  const short: Run[] = [];

  for (let index = 0; index < old.count; index++) {
    const partner = twins.partnerOf(index);
    if (partner < 0) continue;
    const run = claims.grow(index, partner);
    const [from, to, count] = run;
    let unique = 0;
    for (let at = from; at < from + count && unique < 2; at++) {
      if (twins.partnerOf(at) === at - from + to) unique++;
    }
    if (unique >= 2) trusted.push(run);
    else if (count >= 2) short.push(run);
    index = Math.max(index, from + count - 1);
  }
  // Where lines were only reordered, one unique line is enough to tell a block.
  if (claims.complete) trusted = trusted.concat(short);
  for (const [from, to] of findUnmoved(old, fresh, trusted, twins)) {
    const [first, , count] = trusted.at(-1)!;
    if (from < first || from >= first + count) trusted.push(claims.grow(from, to));
  }
  claims.challengeTails(trusted);
  claims.challengeCopies(trusted);
  claims.challengeMoves(trusted);
  return listUncontested(claims, trusted);
}

/** The lines of trusted runs whose pairing nothing has contested. */
function listUncontested({ forward, backward }: Claims, trusted: readonly Run[]): Run[] {
  const kept = new Uint8Array(forward.length);
  for (const [from, , count] of trusted) kept.fill(1, from, from + count);
  const runs: Run[] = [];
  for (let first = 0; first < forward.length;) {
    let next = first;
    for (let to = forward[first]; to >= 0 && forward[next] === to; next++, to++) {
      if (!kept[next] || backward[to] !== next) break;
    }
    appendRun(runs, first + 1, forward[first] + 1, next - first);
    first = Math.max(next, first + 1);
  }
  return runs;
}

/**
 * Finds lines that stayed in place in a gap that is as long as it was. Such a line is unique, or
 * else the whole gap differs in white space alone.
 */
function findUnmoved(
  old: Lines,
  fresh: Lines,
  trusted: readonly Run[],
  twins: Twins,
): [from: number, to: number][] {
  const ends: Run[] = [[0, 0, 0], [old.count, fresh.count, 0]];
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
    const isReindented = gap.every((at) =>
      old.at(at + 1).trim() === fresh.at(at + shift + 1).trim()
    );
    return gap.filter((at) =>
      isReindented
        ? old.at(at + 1) === fresh.at(at + shift + 1)
        : twins.partnerOf(at) === at + shift
    )
      .map((at): [number, number] => [at, at + shift]);
  });
}
