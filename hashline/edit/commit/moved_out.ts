import type { Hunk } from "../../results.ts";
import type { Outcome } from "./outcomes.ts";

/** Says of each replaced stretch of a file how many of its old lines now stand elsewhere. */
export function countMovedOut(all: readonly Outcome[], own: Outcome, hunks: Hunk[]): Hunk[] {
  const departures = all.flatMap((outcome) =>
    outcome.arrivals.filter(({ from }) => from.content === own.before?.content)
      .filter(({ from }) => from.path === own.before?.path)
      .flatMap(({ runs }) => runs.map((run) => ({ run, isInFile: outcome === own })))
  );
  return hunks.map((hunk) => {
    const { oldLine, oldCount, newLine, newCount } = hunk;
    let movedOut = 0;
    for (const { run: [from, to, count], isInFile } of newCount ? departures : []) {
      if (isInFile && to >= newLine && to < newLine + newCount) continue;
      movedOut += Math.max(0, Math.min(from + count, oldLine + oldCount) - Math.max(from, oldLine));
    }
    return movedOut ? { ...hunk, movedOut } : hunk;
  });
}
