import { diffArrays } from "diff";

/** Lines `[oldStart, oldEnd)` gave way to `[newStart, newEnd)`. Indexes start at 0. */
export interface LineChange {
  oldStart: number;
  oldEnd: number;
  newStart: number;
  newEnd: number;
}

/** Where two lists of lines differ. If that is too costly to find, it is one stretch. */
export function diffLines(before: string[], after: string[]): LineChange[] {
  const parts = diffArrays(before, after, { timeout: 500 });
  if (!parts) return [{ oldStart: 0, oldEnd: before.length, newStart: 0, newEnd: after.length }];
  const changes: LineChange[] = [];
  let [oldAt, newAt] = [0, 0];
  let current: LineChange | undefined;
  for (const { added, removed, count } of parts) {
    if (!added && !removed) current = undefined;
    else if (!current) {
      changes.push(current = { oldStart: oldAt, oldEnd: oldAt, newStart: newAt, newEnd: newAt });
    }
    if (!added) oldAt += count;
    if (!removed) newAt += count;
    if (current) [current.oldEnd, current.newEnd] = [oldAt, newAt];
  }
  return changes;
}
