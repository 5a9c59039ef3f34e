/**
 * Chooses what a search shows of the declarations that its hits are in.
 *
 * @module
 */
import { Buffer } from "node:buffer";
import { lineRange, type Wanted } from "../anchors/show.ts";
import type { Declaration } from "../hooks.ts";
import { findBlankGaps } from "../read/selection.ts";
import { findEnclosing } from "../read/surroundings.ts";
import type { Document } from "../text/document.ts";
import type { Hit } from "./hits.ts";

/** Definitions that are shown whole unasked, and their lines in all. With more, none is. */
const UNASKED = { definitions: 3, lines: 100 };
/** Lines on each side of a hit that is in no declaration, when declarations are asked for. */
const FALLBACK_CONTEXT = 3;
/** The kinds of declaration that only group others. */
const CONTAINERS = ["class", "impl", "module", "namespace", "trait"];
/** Bytes of declarations that only mention what was sought, so that a broad pattern stays cheap. */
const MENTIONS_BYTES = 16_000;
/** Lines of a comment that comes with a declaration, when the hits are only in its body. */
const SHORT_COMMENT = 10;
/** What a row's marker adds to its line, at most. */
const MARKER_BYTES = 20;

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

/** A declaration that holds a hit. */
interface Holder {
  file: OutlinedHits;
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
  expansion: Expansion,
): Map<Document, Wanted[]> {
  const holders = files.flatMap(findHolders);
  const whole = new Set(chooseWhole(files, holders, expansion));
  const wanted = new Map<Document, Wanted[]>(files.map(({ document }) => [document, []]));
  for (const holder of holders) {
    const { file, declaration: { path, line, endLine }, firstHit } = holder;
    const lines = wanted.get(file.document)!;
    if (whole.has(holder)) {
      for (let each = startOf(holder); each <= endLine; each++) lines.push(each);
    } else if (firstHit === line) lines.push({ line, through: endLine });
    else lines.push({ line: firstHit, note: `in ${path.join(".")} ${line}-${endLine}` });
  }
  for (const { document, hits, declarations } of expansion.of === "hits" ? files : []) {
    for (const { line } of hits.filter((hit) => !findHolding(declarations, hit.line))) {
      wanted.get(document)!.push(...lineRange(line - FALLBACK_CONTEXT, line + FALLBACK_CONTEXT));
    }
  }
  for (const [{ lines: text }, lines] of wanted) {
    const whole = lines.filter((each) => typeof each === "number").filter((line) => line >= 1);
    lines.push(...findBlankGaps(text, new Set(whole)));
  }
  return wanted;
}

function findHolders(file: OutlinedHits): Holder[] {
  const holders = new Map<Declaration, Holder>();
  for (const hit of file.hits) {
    const declaration = findHolding(file.declarations, hit.line);
    if (!declaration) continue;
    const holder = holders.get(declaration) ??
      { file, declaration, firstHit: hit.line, isDefinition: false };
    holder.isDefinition ||= hit.line === declaration.line && marksName(hit, declaration.name);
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

/** The first line that is shown of a whole declaration. */
function startOf({ declaration: { commentLine, line }, firstHit }: Holder): number {
  return firstHit <= line || line - commentLine <= SHORT_COMMENT ? commentLine : line;
}

function chooseWhole(
  files: readonly OutlinedHits[],
  holders: readonly Holder[],
  { of, bytes }: Expansion,
): Holder[] {
  const wanted = of === "hits" ? holders : holders.filter(({ isDefinition }) => isDefinition);
  const lines = wanted.reduce(
    (sum, { declaration: each }) => sum + each.endLine - each.commentLine,
    0,
  );
  const isFew = wanted.length <= UNASKED.definitions && lines < UNASKED.lines;
  if (of === "definitions" && !isFew) return [];

  // Every hit keeps its row. What is left goes to definitions, and then to the others.
  let room = bytes;
  for (const { document, hits } of files) {
    room -= document.displayPath.length;
    for (const { line } of hits) room -= sizeOf(document, line, line) + 2 * MARKER_BYTES;
  }
  const definitions = takeSmallest(wanted.filter(({ isDefinition }) => isDefinition), room);
  const mentions = takeSmallest(
    wanted.filter(({ isDefinition }) => !isDefinition),
    Math.min(definitions.left, MENTIONS_BYTES),
  );
  return [...definitions.taken, ...mentions.taken];
}

/** As many declarations as fit in `bytes`, and the bytes that they leave. */
function takeSmallest(
  holders: readonly Holder[],
  bytes: number,
): { taken: Holder[]; left: number } {
  const sized = holders.map((holder) => ({
    holder,
    size: sizeOf(holder.file.document, startOf(holder), holder.declaration.endLine),
  }));
  const taken: Holder[] = [];
  let left = bytes;
  for (const { holder, size } of sized.sort((a, b) => a.size - b.size)) {
    if (size > left) break;
    taken.push(holder);
    left -= size;
  }
  return { taken, left };
}

function sizeOf({ lines }: Document, first: number, last: number): number {
  const text = lines.text.slice(lines.start(first), lines.start(Math.min(last, lines.count) + 1));
  return Buffer.byteLength(text) + MARKER_BYTES * (last - first + 1);
}
