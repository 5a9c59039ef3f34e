import type { Content } from "../text/content.ts";
import type { Document } from "../text/document.ts";
import { readAnchor, spellAnchor, takeId } from "./pool.ts";
import { addRange, firstPresent, includes, type Ranges } from "./ranges.ts";
import { appendRun, firstWhere, followLines, type Run } from "../text/runs.ts";
import { blankView, carryView, type View } from "./view.ts";

/** Remembered places of retired anchors. For older ones, a refusal goes by the line hint. */
const MAX_RETIRED = 100;
/** Remembered places of rows as they were shown. An older hint counts as a wrong one. */
const MAX_SHOWN = 1000;
/** Agents whose view of one file is kept. The one that has not come for longest must read again. */
const MAX_VIEWS = 64;

/** Consecutive lines that have consecutive ids. */
type Span = [line: number, id: number, count: number];

/** The stored form of a {@linkcode Ledger}. */
export interface LedgerData {
  /** The file's path as it was last shown. */
  displayPath: string;
  /** Hash of the content that the line numbers refer to. */
  hash: string;
  /** Every id that the file has used. */
  used: Ranges;
  /** The live anchors, ordered by line. */
  live: Span[];
  /** Retired anchors, at the lines where they would be. */
  retired: Span[];
  /** The lines at which live anchors have been shown. */
  shownAt: Span[];
  /** One for each agent, the latest visitor last. */
  views: View[];
}

/** What the ledgers of one conversation share. */
export interface AnchorSource {
  /** Leads every anchor; empty until the conversation's state has been lost. */
  readonly prefix: string;
  /** Counts the anchors given out. */
  cursor: number;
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
    return span && line < span[0] + span[2] ? this.#spell(span[1] + line - span[0]) : undefined;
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
        id = takeId(used, this.#source.cursor++);
        if (span && span[0] + span[2] === line && span[1] + span[2] === id) span[2]++;
        else live.splice(index, 0, [line, id, 1]);
      }
      appendRun(shown, line, id, 1);
      return this.#spell(id);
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
    for (const spans of [data.retired, data.live]) {
      for (const [line, id, length] of spans) {
        for (const { oldLine, newLine, count, kept } of followLines(runs, line, line + length)) {
          const survives = kept && spans === data.live;
          appendRun(survives ? live : retired, newLine, id + oldLine - line, count);
        }
      }
    }
    const from = data.hash;
    data.hash = content.hash;
    data.live = live.sort((a, b) => a[0] - b[0]);
    data.retired = retired.slice(-MAX_RETIRED);
    const ids: Ranges = [];
    for (const [, id, count] of live) addRange(ids, id, id + count);
    data.shownAt = data.shownAt.filter(([, id, count]) => firstPresent(ids, id) < id + count);
    for (const view of data.views) {
      carryView(view, { runs, from, total: content.lines.count, isOwn: view.agent === author });
    }
  }

  #spanAfter(line: number): number {
    const { live } = this.data;
    return firstWhere(live.length, (index) => live[index][0] > line);
  }

  #spell(id: number): string {
    return this.#source.prefix + spellAnchor(id);
  }

  /** An anchor's id, or -1. */
  #read(anchor: string): number {
    const { prefix } = this.#source;
    return anchor.startsWith(prefix) ? readAnchor(anchor.slice(prefix.length)) ?? -1 : -1;
  }
}

function holds([line, first, count]: Span, id: number, at: number): boolean {
  return first <= id && id < first + count && line + id - first === at;
}

function lineIn(spans: readonly Span[], id: number): number | undefined {
  const span = spans.find(([, first, count]) => first <= id && id < first + count);
  return span && span[0] + id - span[1];
}
