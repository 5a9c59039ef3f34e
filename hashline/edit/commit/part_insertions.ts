import type { Hunk } from "../../results.ts";

/**
 * Parts insertions from the replacements that they touch. Reported as one stretch, the inserted
 * lines would seem to belong to the replacement, and go with the next edit of its range.
 *
 * @param hunks Ascending, as are `insertions`.
 */
export function partInsertions(hunks: readonly Hunk[], insertions: readonly Hunk[]): Hunk[] {
  const parted: Hunk[] = [];
  let next = 0;
  for (let rest of hunks) {
    const [oldEnd, newEnd] = [rest.oldLine + rest.oldCount, rest.newLine + rest.newCount];
    const isReplacement = rest.oldCount > 0;
    for (; insertions[next]?.newLine < newEnd; next++) {
      const { oldLine, newLine, newCount } = insertions[next];
      const below = newLine + newCount;
      const isInside = rest.oldLine <= oldLine && oldLine <= oldEnd && rest.newLine <= newLine &&
        below <= newEnd;
      if (!isReplacement || !isInside) continue;
      const above = { ...rest, oldCount: oldLine - rest.oldLine, newCount: newLine - rest.newLine };
      parted.push(above, insertions[next]);
      rest = { oldLine, oldCount: oldEnd - oldLine, newLine: below, newCount: newEnd - below };
    }
    parted.push(rest);
  }
  return parted.filter(({ oldCount, newCount }) => oldCount + newCount > 0);
}
