/**
 * Reads our anchors from a result, and writes a change the way each peer takes it.
 *
 * @module
 */
import type { Hunk } from "./commits.ts";

/**
 * The anchors in a result, by line: those of its rows, of which one without a number follows the one
 * before it, and those with which an edit's result names the first line of each change.
 */
export function parseAnchors(text: string): Map<number, string> {
  const anchors = new Map<number, string>();
  let line = 0;
  for (const [, anchor, number] of text.matchAll(/^(\w+)(?::(\d+))?\|/gm)) {
    anchors.set(line = number ? Number(number) : line + 1, anchor);
  }
  for (const [, anchor, number] of text.matchAll(/" by (\w+):(\d+)/g)) {
    anchors.set(Number(number), anchor);
  }
  return anchors;
}

/** Gathers hunks that have at most `gap` unchanged lines between them. */
function groupHunks(hunks: readonly Hunk[], gap: number): Hunk[][] {
  const groups: Hunk[][] = [];
  for (const hunk of hunks) {
    const last = groups.at(-1)?.at(-1);
    if (last && hunk.first - (last.first + last.removed) <= gap) groups.at(-1)!.push(hunk);
    else groups.push([hunk]);
  }
  return groups;
}

/** Hunks as the sections of an `apply_patch` diff, with its usual three lines of context. */
export function toApplyPatch(lines: readonly string[], hunks: readonly Hunk[]): string {
  const marked = (mark: string, from: number, to: number) =>
    lines.slice(Math.max(0, from - 1), to - 1).map((line) => mark + line);
  return groupHunks(hunks, 6).flatMap((group) => [
    "@@",
    ...marked(" ", group[0].first - 3, group[0].first),
    ...group.flatMap(({ first, removed, added }, index) => [
      ...marked("-", first, first + removed),
      ...added.map((line) => `+${line}`),
      ...marked(" ", first + removed, group[index + 1]?.first ?? first + removed + 3),
    ]),
  ]).join("\n");
}

/** Hunks as a section of an oh-my-pi patch. */
export function toOhMyPi(path: string, tag: string, hunks: readonly Hunk[]): string {
  const operations = hunks.flatMap(({ first, removed, added }) => {
    const range = `${first}.=${first + removed - 1}`;
    if (added.length === 0) return `CUT ${range}`;
    return [`PUT ${removed ? range : `<${first}`}:`, ...added.map((line) => `+${line}`)];
  });
  return [`[${path}#${tag}]`, ...operations].join("\n");
}
