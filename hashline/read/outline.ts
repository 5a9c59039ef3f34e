/**
 * Chooses the rows of an outline: one for each declaration, within a size.
 *
 * @module
 */
import { lineRange, type Wanted } from "../anchors/show.ts";
import type { Declaration } from "../hooks.ts";
import type { Document } from "../text/document.ts";
import type { Selection } from "./selection.ts";

/** Characters of an outline, past which it leaves out its deepest levels. */
const OUTLINE_CHARACTERS = 9000;
/** Bytes of an outline, past which it is paged. */
const MAX_BYTES = 22_000;
/** What a row's marker adds to its line, roughly. */
const MARKER_CHARACTERS = 12;
/** Lines at the top of a folded file, which tend to hold its imports. */
const HEAD_LINES = { fewest: 5, most: 30 };
/** The share of a file that its declarations must cover, for the outline to stand for it. */
const MIN_COVERAGE = 0.5;

/** A row for each of these declarations, leaving out the deepest while there are too many. */
export function selectOutline(document: Document, declarations: readonly Declaration[]): Selection {
  const sizeOf = (listed: readonly Declaration[]) =>
    listed.reduce((sum, { line }) => sum + document.lines.at(line).length + MARKER_CHARACTERS, 0);
  const depths = [...new Set(declarations.map(({ depth }) => depth))].sort((a, b) => a - b);
  let listed = declarations;
  // A file that is one large class keeps its members: without them the outline says nothing.
  while (depths.length > 1 && sizeOf(listed) > OUTLINE_CHARACTERS) {
    const deepest = depths.pop()!;
    const outer = listed.filter(({ depth }) => depth < deepest);
    if (outer.length < listed.length / 20) break;
    listed = outer;
  }
  // Leaving out a few would save less than asking for them costs.
  if (listed.length > 0.8 * declarations.length) listed = declarations;
  const omitted = declarations.length - listed.length;
  const lines: Wanted[] = listed.map(({ line, endLine }) => ({ line, through: endLine }));
  const notices = omitted > 0
    ? [`${omitted} inner declarations are left out. outline with a symbol lists those in it.`]
    : [];
  return { view: "outline", lines, notices, maxBytes: MAX_BYTES };
}

/** A large file's first lines and its outline, unless it has too few declarations for that. */
export function selectFolded(
  document: Document,
  declarations: readonly Declaration[],
): Selection | undefined {
  const listed = declarations.filter(({ local }) => !local);
  const covered = listed.filter(({ depth }) => depth === 0)
    .reduce((sum, { commentLine, endLine }) => sum + endLine - commentLine + 1, 0);
  if (listed.length < 3 || covered < MIN_COVERAGE * document.lines.count) return undefined;
  const head = Math.min(Math.max(listed[0].commentLine - 1, HEAD_LINES.fewest), HEAD_LINES.most);
  const outline = selectOutline(document, listed);
  const notices = [...outline.notices, ...describeErrors(declarations)];
  return { ...outline, view: "folded", lines: [...lineRange(1, head), ...outline.lines], notices };
}

/** The caveat for declarations of a file that did not parse cleanly. */
export function describeErrors(declarations: readonly Declaration[]): string[] {
  const isClean = declarations.every(({ hasErrors, misread }) => !hasErrors && !misread);
  return isClean ? [] : ["Parts did not parse, so declarations may be missing or cut wrongly."];
}
