/**
 * Chooses what a search shows of the declarations that its hits are in.
 *
 * @module
 */
import { Buffer } from "node:buffer";
import { lineOf, type Wanted } from "../anchors/show.ts";
import type { Declaration } from "../hooks.ts";
import { nameSome } from "../name_some.ts";
import { nameOf } from "../read/declarations.ts";
import { findBlankGaps } from "../read/selection.ts";
import { findBlock, findEnclosing } from "../read/surroundings.ts";
import type { Document } from "../text/document.ts";
import type { Hit } from "./hits.ts";

/** Definitions that are shown whole unasked, and their lines in all. With more, none is. */
const UNASKED = { definitions: 3, lines: 100 };
/** The kinds of declaration that only group others, or hold data. */
const CONTAINERS = ["class", "impl", "module", "namespace", "trait", "variable", "constant"];
/** Bytes of declarations that only mention what was sought, so that a broad pattern stays cheap. */
const MENTIONS_BYTES = 16_000;
/** Lines of a comment that comes with a declaration, when the hits are only in its body. */
const SHORT_COMMENT = 10;
/** What a row's marker adds to its line, at most. */
const MARKER_BYTES = 20;
/** Declarations named in the notice of those that did not fit. */
const MAX_NAMED = 5;

/** A file's hits on one page. */
export interface OutlinedHits {
  document: Document;
  hits: readonly Hit[];
  declarations: readonly Declaration[];
}

/** How much to show. */
export interface Expansion {
  /** Whose declaration is shown whole: every hit's, or only that of a hit on its name. */
  of: "hits" | "definitions";
  /** The size of the result. */
  bytes: number;
}

/** What is shown besides the hits. */
export interface AroundHits {
  lines: Map<Document, Wanted[]>;
  notices: string[];
}

/** Lines of a file that are shown together or not at all. */
interface Stretch {
  file: OutlinedHits;
  first: number;
  last: number;
}

/** A declaration that holds a hit. */
interface Holder extends Stretch {
  declaration: Declaration;
  firstHit: number;
  isDefinition: boolean;
}

/**
 * The further lines to show in each file. A declaration that is not shown whole is named, with its
 * lines, on the first of its hits.
 */
export function selectAroundHits(
  files: readonly OutlinedHits[],
  { of, bytes }: Expansion,
): AroundHits {
  const holders = files.flatMap(findHolders);
  const room = bytes - sizeOfHits(files);
  const shown = of === "hits" ? chooseForHits(files, holders, room) : chooseUnasked(holders, room);
  const wanted = new Map<Document, Wanted[]>(files.map(({ document }) => [document, []]));
  for (const { file, first, last } of shown) {
    const lines = wanted.get(file.document)!;
    for (let line = first; line <= last; line++) lines.push(line);
  }
  for (const [{ lines: text }, lines] of wanted) {
    lines.push(...findBlankGaps(text, new Set(lines.map(lineOf))));
  }
  const named = holders.filter((holder) => !shown.includes(holder));
  for (const { file, declaration, firstHit } of named) {
    const { line, endLine } = declaration;
    const note = `in ${nameOf(declaration)} ${line}-${endLine}`;
    wanted.get(file.document)!
      .push(firstHit === line ? { line, through: endLine } : { line: firstHit, note });
  }
  const names = nameSome(named.map(({ declaration }) => nameOf(declaration)), MAX_NAMED);
  return { lines: wanted, notices: of === "hits" && names ? [`No room for all of ${names}.`] : [] };
}

function findHolders(file: OutlinedHits): Holder[] {
  const holders = new Map<Declaration, Holder>();
  for (const hit of file.hits) {
    const declaration = findHolding(file.declarations, hit.line);
    if (!declaration) continue;
    const { commentLine, line, endLine } = declaration;
    const first = hit.line <= line || line - commentLine <= SHORT_COMMENT ? commentLine : line;
    const holder = holders.get(declaration) ??
      { file, first, last: endLine, declaration, firstHit: hit.line, isDefinition: false };
    holder.isDefinition ||= hit.line === line && marksName(hit, declaration.name);
    holders.set(declaration, holder);
  }
  return [...holders.values()];
}

/** The declaration around a line, unless the line only stands between a long one's members. */
function findHolding(declarations: readonly Declaration[], line: number): Declaration | undefined {
  const outer = findEnclosing(declarations, line);
  if (!outer || line === outer.line || outer.endLine - outer.line < UNASKED.lines) return outer;
  return CONTAINERS.includes(outer.kind) ? undefined : outer;
}

/** Whether a match overlaps the name, so that the search was for it and not for a parameter. */
function marksName({ text, marks }: Hit, name: string): boolean {
  const start = text.indexOf(name);
  return start >= 0 && marks.some(([from, to]) => from < start + name.length && to > start);
}

/** The definitions among the hits, if they are few and short. */
function chooseUnasked(holders: readonly Holder[], room: number): Stretch[] {
  const definitions = holders.filter(({ isDefinition }) => isDefinition);
  const lines = definitions.reduce((sum, { first, last }) => sum + last - first, 0);
  const isFew = definitions.length <= UNASKED.definitions && lines < UNASKED.lines;
  return isFew ? takeSmallest(definitions, room).taken : [];
}

/** Definitions come first, then the other declarations, then a block for each hit that is left. */
function chooseForHits(
  files: readonly OutlinedHits[],
  holders: readonly Holder[],
  room: number,
): Stretch[] {
  const definitions = takeSmallest(holders.filter(({ isDefinition }) => isDefinition), room);
  const mentions = takeSmallest(
    holders.filter(({ isDefinition }) => !isDefinition),
    Math.min(definitions.left, MENTIONS_BYTES),
  );
  const whole = [...definitions.taken, ...mentions.taken];
  const blocks: Stretch[] = [];
  for (const file of files) {
    for (const { line } of file.hits) {
      const holds = (each: Stretch) =>
        each.file === file && each.first <= line && line <= each.last;
      if (whole.some(holds) || line > file.document.lines.count) continue;
      const [first, last] = findBlock(file.document.lines, line);
      const previous = blocks.at(-1);
      if (previous && holds(previous)) previous.last = Math.max(previous.last, last);
      else blocks.push({ file, first, last });
    }
  }
  return [...whole, ...takeSmallest(blocks, mentions.left).taken];
}

/** As many stretches as fit in `bytes`, and the bytes that they leave. */
function takeSmallest(
  stretches: readonly Stretch[],
  bytes: number,
): { taken: Stretch[]; left: number } {
  const sized = stretches.map((stretch) => ({ stretch, size: sizeOf(stretch) }));
  const taken: Stretch[] = [];
  let left = bytes;
  for (const { stretch, size } of sized.sort((a, b) => a.size - b.size)) {
    if (size > left) break;
    taken.push(stretch);
    left -= size;
  }
  return { taken, left };
}

/** What every hit's own row takes, with a note below it. */
function sizeOfHits(files: readonly OutlinedHits[]): number {
  let size = 0;
  for (const file of files) {
    size += file.document.displayPath.length;
    for (const { line } of file.hits) {
      size += sizeOf({ file, first: line, last: line }) + 2 * MARKER_BYTES;
    }
  }
  return size;
}

function sizeOf({ file: { document: { lines } }, first, last }: Stretch): number {
  const text = lines.text.slice(lines.start(first), lines.start(Math.min(last, lines.count) + 1));
  return Buffer.byteLength(text) + MARKER_BYTES * (last - first + 1);
}
