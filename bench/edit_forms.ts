/**
 * One change, written the way each tool takes it.
 *
 * @module
 */
import type { Edit } from "../hashline/mod.ts";
import { type Hunk, splitLines } from "./commits.ts";

/** The arguments of the built-in `edit`, without the path. */
export interface Replacement {
  old_string: string;
  new_string: string;
}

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

/** A hunk as an anchored edit: a short form where there is one and `short` allows it. */
export function toAnchoredEdit(
  { first, removed, added }: Hunk,
  markerOf: (line: number) => string,
  short = true,
): Edit {
  const lines = added.join("\n");
  if (removed === 0) {
    if (short && first > 1) return `<${markerOf(first - 1)}+>${lines}`;
    return first > 1
      ? { op: "insert_after", anchor: markerOf(first - 1), lines }
      : { op: "insert_before", anchor: markerOf(1), lines };
  }
  const anchor = markerOf(first);
  const end = removed > 1 ? markerOf(first + removed - 1) : undefined;
  if (added.length === 0) return { op: "delete", anchor, ...end && { end } };
  return short
    ? `<${anchor}${end ? `-${end}` : ""}>${lines}`
    : { anchor, ...end && { end }, lines };
}

/** Gathers hunks that have at most `gap` unchanged lines between them. */
export function groupHunks(hunks: readonly Hunk[], gap: number): Hunk[][] {
  const groups: Hunk[][] = [];
  for (const hunk of hunks) {
    const last = groups.at(-1)?.at(-1);
    if (last && hunk.first - (last.first + last.removed) <= gap) groups.at(-1)!.push(hunk);
    else groups.push([hunk]);
  }
  return groups;
}

/**
 * Hunks as `old_string` edits, to be sent in order. Each has `context` whole lines on both sides,
 * and as many more as make it unique. Hunks at most `gap` lines apart share one edit.
 */
export function toReplacements(
  before: string,
  hunks: readonly Hunk[],
  { context = 0, gap = 2 * context }: { context?: number; gap?: number } = {},
): Replacement[] {
  const original = splitLines(before);
  let lines = original;
  return groupHunks(hunks, gap).map((group) => {
    const start = group[0].first - 1 + lines.length - original.length;
    const last = group.at(-1)!;
    const end = start + last.first + last.removed - group[0].first;
    const added = group.flatMap(({ first, removed, added }, index) => [
      ...added,
      ...original.slice(first + removed - 1, (group[index + 1]?.first ?? 1) - 1),
    ]);
    const text = lines.join("\n");
    for (let more = 0;; more++) {
      const above = lines.slice(Math.max(0, start - context - Math.ceil(more / 2)), start);
      const below = lines.slice(end, end + context + Math.floor(more / 2));
      const [oldLines, newLines] = [lines.slice(start, end), added]
        .map((middle) => [...above, ...middle, ...below]);
      const ending = newLines.length ? "" : "\n";
      const old_string = oldLines.join("\n") + ending;
      const isUnique = text.indexOf(old_string, text.indexOf(old_string) + 1) < 0;
      if (!isUnique || !old_string.trim()) continue;
      lines = lines.toSpliced(start, end - start, ...added);
      return { old_string, new_string: newLines.join("\n") };
    }
  });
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
