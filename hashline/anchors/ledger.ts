import { Content } from "../text/content.ts";
import type { Document } from "../text/document.ts";
import { appendRun, firstWhere, followLines, type Run } from "../text/runs.ts";
import { type AnchorSource, readAnchor, schemeOf, spellAnchor } from "./anchor_source.ts";
import { addRange, addRanges, firstPresent, includes, type Ranges, removeRange } from "./ranges.ts";
import { blankView, carryView, copyMovedLines, seenRecords, type View } from "./view.ts";

/** Remembered places of retired anchors. For older ones, a refusal goes by the line hint. */
const MAX_RETIRED = 100;
/** Remembered places of rows as they were shown. An older hint counts as a wrong one. */
const MAX_SHOWN = 1000;
/** Agents whose view of one file is kept. The one that has not come for longest must read again. */
const MAX_VIEWS = 64;

/** Consecutive lines that have consecutive ids. */
type Span = [line: number, id: number, count: number];

/**
 * Retired anchors. Those of deleted lines have a `depth`, their distance from the top of what was
 * deleted. They hang on the line above that, so they are right again when undo restores the text.
 */
type RetiredSpan = Span | [...Span, depth: number];

/** The record `file:PATH`: the stored form of a {@linkcode Ledger}. */
export interface LedgerData {
  /** The file's path as it was last shown. */
  displayPath: string;
  /** Hash of the content that the line numbers refer to. */
  hash: string;
  /** The ids of its live and retired anchors. */
  used: Ranges;
  /** The live anchors, ordered by line. */
  live: Span[];
  /** Retired anchors, at the lines where they would be. */
  retired: RetiredSpan[];
  /** The lines at which live anchors have been shown. */
  shownAt: Span[];
  /** One for each agent, the latest visitor last. */
  views: View[];
}

/** Lines on their way to another place, as {@linkcode Ledger.lift} found them. */
export interface MovedLines {
  /** The ledger that they come from. */
  readonly origin: LedgerData;
  /** From their old lines to their new ones. */
  readonly runs: readonly Run[];
  /** Their anchors, at their new lines. */
  readonly live: Span[];
  readonly shownAt: Span[];
  /** What each agent had seen of the file that they come from. */
  readonly views: View[];
}

/** The file that an anchor belongs to. */
export interface Owner {
  /** Absolute and free of symbolic links. */
  path: string;
  /** As it was left, so perhaps behind the file. */
  ledger: Ledger;
}

/** A conversation's ledgers, during one agent's turn. */
export interface Ledgers {
  /** Whose turn it is. */
  readonly agent: string;
  /** What the ledgers share. */
  readonly conversation: AnchorSource;
  /** A file's ledger, brought up to date with a document. */
  ledger(document: Document): Ledger;
  /** The ledgers of recent files that this agent has been shown, but for one. */
  otherLedgers(except: string): Ledger[];
  /** The file that has or had an anchor. In the scheme `short`, anchors have no one owner. */
  ownerOf(anchor: string): Owner | undefined;
}

/** The identities of one file's lines, and what each agent has been shown of them. */
export class Ledger {
  /** The stored form, changed in place. */
  readonly data: LedgerData;
  readonly #source: AnchorSource;

  constructor(data: LedgerData, source: AnchorSource) {
    this.data = data;
    this.#source = source;
  }

  /** The stored form for a file with no anchors yet. */
  static blank(displayPath: string, hash: string): LedgerData {
    return { displayPath, hash, used: [], live: [], retired: [], shownAt: [], views: [] };
  }

  /** An agent's view, which starts empty. */
  view(agent: string): View {
    const { views } = this.data;
    const index = views.findIndex((view) => view.agent === agent);
    const view = index < 0 ? blankView(agent) : views.splice(index, 1)[0];
    views.push(view);
    if (views.length > MAX_VIEWS) views.shift();
    return view;
  }

  /** A line's anchor, if it has one. */
  anchorAt(line: number): string | undefined {
    const span = this.data.live[this.#spanAfter(line) - 1];
    return span && line < span[0] + span[2]
      ? spellAnchor(this.#source, span[1] + line - span[0])
      : undefined;
  }

  /** Gives anchors to those of the ascending lines that lack one, and notes where they are shown. */
  showAnchors(lines: readonly number[]): string[] {
    const { live, used, shownAt } = this.data;
    const shown: Span[] = [];
    const anchors = lines.map((line) => {
      const index = this.#spanAfter(line);
      const span = live[index - 1];
      let id = span && line < span[0] + span[2] ? span[1] + line - span[0] : undefined;
      if (id === undefined) {
        id = schemeOf(this.#source).nextId(used, this.#source.cursor++);
        addRange(used, id);
        if (span && span[0] + span[2] === line && span[1] + span[2] === id) span[2]++;
        else live.splice(index, 0, [line, id, 1]);
      }
      appendRun(shown, line, id, 1);
      return spellAnchor(this.#source, id);
    });
    const isNews = ([line, id, count]: Span) =>
      !shownAt.some((span) => holds(span, id, line) && id + count <= span[1] + span[2]);
    this.data.shownAt = [...shownAt, ...shown.filter(isNews)].slice(-MAX_SHOWN);
    return anchors;
  }

  /** The line that an anchor names now. */
  lineOf(anchor: string): number | undefined {
    return lineIn(this.data.live, this.#read(anchor));
  }

  /** Roughly where a retired anchor's line would be. */
  formerLineOf(anchor: string): number | undefined {
    return lineIn(this.data.retired, this.#read(anchor));
  }

  /** Whether this file has ever had the anchor. */
  hasUsed(anchor: string): boolean {
    return includes(this.data.used, this.#read(anchor));
  }

  /** Whether the anchor is at a line, or was shown there. */
  fits(anchor: string, line: number): boolean {
    const id = this.#read(anchor);
    return this.lineOf(anchor) === line || this.data.shownAt.some((span) => holds(span, id, line));
  }

  /** The current lines of the rows that are at a line, or were shown there. */
  linesOnceAt(line: number): number[] {
    const shown = this.data.shownAt.filter(([first, , count]) =>
      first <= line && line < first + count
    );
    const lines = shown.map(([first, id]) => lineIn(this.data.live, id + line - first));
    return [...new Set([line, ...lines.filter((at) => at !== undefined)])];
  }

  /**
   * Moves everything on to the file's next version.
   *
   * @param runs The lines that keep their identity, ordered by old line.
   * @param content The new version.
   * @param author An agent that knows exactly what changed, as it asked for it line by line.
   */
  advance(runs: readonly Run[], content: Content, author?: string): void {
    const { data } = this;
    const live: Span[] = [];
    const retired: Span[] = [];
    const deleted: RetiredSpan[] = [];
    for (const [line, id, length, depth] of data.retired) {
      if (depth === undefined) {
        for (const { oldLine, newLine, count } of followLines(runs, line, line + length)) {
          appendRun(retired, newLine, id + oldLine - line, count);
        }
        continue;
      }
      const [above] = followLines(runs, line - depth - 1, line - depth);
      deleted.push([above.newLine + 1 + depth, id, length, depth]);
    }
    for (const [line, id, length] of data.live) {
      for (const { oldLine, newLine, count, kept } of followLines(runs, line, line + length)) {
        const span: Span = [newLine, id + oldLine - line, count];
        const depth = kept ? undefined : depthInDeletion(runs, oldLine, content.lines.count);
        if (depth === undefined) appendRun(kept ? live : retired, ...span);
        else deleted.push([...span, depth]);
      }
    }
    const from = data.hash;
    data.hash = content.hash;
    data.live = live.sort((a, b) => a[0] - b[0]);
    data.retired = [...retired.slice(-MAX_RETIRED), ...deleted.slice(-MAX_RETIRED)];
    data.shownAt = data.shownAt.filter(sharesIdWith(live));
    for (const view of data.views) {
      carryView(view, { runs, from, total: content.lines.count, isOwn: view.agent === author });
    }
  }

  /**
   * Notes the anchors of lines that are about to move, and what was shown of them. It changes
   * nothing.
   *
   * A move takes three steps, within a file or between two: `lift` the lines, `advance` the ledgers
   * as for a deletion and an insertion, then {@linkcode place} the lines.
   *
   * @param runs From lines of this version to lines of the destination's next, ordered by old line.
   */
  lift(runs: readonly Run[]): MovedLines {
    const { data } = this;
    const live: Span[] = [];
    for (const [line, id, length] of data.live) {
      for (const { oldLine, newLine, count, kept } of followLines(runs, line, line + length)) {
        if (kept) appendRun(live, newLine, id + oldLine - line, count);
      }
    }
    const shownAt = data.shownAt.filter(sharesIdWith(live));
    return { origin: data, runs, live, shownAt, views: structuredClone(data.views) };
  }

  /**
   * Gives moved lines their anchors back, and makes each agent know of them just what it knew before.
   * Anchors that are unique only within a file do not go along to another.
   *
   * @param author The agent that asked for the move, and so knows what now follows the lines.
   */
  place({ origin, runs, live, shownAt, views }: MovedLines, author?: string): void {
    const { data } = this;
    const keepsAnchors = origin === data || schemeOf(this.#source).isGlobal;
    if (keepsAnchors) {
      for (const [, id, count] of live) {
        removeRange(origin.used, id, id + count);
        addRange(data.used, id, id + count);
      }
      const isMoved = sharesIdWith(live);
      origin.retired = origin.retired.filter((span) => !isMoved(span));
      data.live = [...data.live, ...live].sort((a, b) => a[0] - b[0]);
      data.shownAt = [...new Set([...data.shownAt, ...shownAt])].slice(-MAX_SHOWN);
    }
    for (const before of views) {
      const view = this.view(before.agent);
      copyMovedLines(before, view, runs, { keepsAnchors, isOwn: before.agent === author });
    }
  }

  /** Retires every anchor, as the file is gone. */
  retireAll(): void {
    this.advance([], Content.of(""));
  }

  /**
   * Takes over the anchors and views of a file that has moved to this one's path. The other ledger is
   * left with retired anchors, or with none if they are unique in the conversation.
   */
  takeOver(other: Ledger): void {
    const { data } = this;
    const { isGlobal } = schemeOf(this.#source);
    const { displayPath, used: usedHere } = data;
    Object.assign(data, structuredClone(other.data), { displayPath });
    addRanges(data.used, usedHere);
    // An earlier file at this path may have had the same short anchors, for other lines.
    if (!isGlobal && usedHere.length > 0) {
      Object.assign(data, { live: [], retired: [], shownAt: [] });
      for (const seen of data.views.flatMap(seenRecords)) seen.anchored = [];
    }
    other.retireAll();
    if (isGlobal) Object.assign(other.data, { used: [], retired: [] });
  }

  #spanAfter(line: number): number {
    const { live } = this.data;
    return firstWhere(live.length, (index) => live[index][0] > line);
  }

  #read(anchor: string): number {
    return readAnchor(this.#source, anchor);
  }
}

/** How far a lost line was from the top of its stretch, if no new lines took that stretch's place. */
function depthInDeletion(runs: readonly Run[], line: number, total: number): number | undefined {
  const index = firstWhere(runs.length, (at) => runs[at][0] > line);
  const [from, to, count] = runs[index - 1] ?? [1, 1, 0];
  return (runs[index]?.[1] ?? total + 1) === to + count ? line - from - count : undefined;
}

/** A test for whether a span has any of the ids of these. */
function sharesIdWith(spans: readonly Span[]): (span: RetiredSpan) => boolean {
  const ids: Ranges = [];
  addRanges(ids, spans.map(([, id, count]) => [id, id + count]));
  return ([, id, count]) => firstPresent(ids, id) < id + count;
}

function holds([line, first, count]: Span, id: number, at: number): boolean {
  return first <= id && id < first + count && line + id - first === at;
}

function lineIn(spans: readonly RetiredSpan[], id: number): number | undefined {
  const span = spans.find(([, first, count]) => first <= id && id < first + count);
  return span && span[0] + id - span[1];
}
