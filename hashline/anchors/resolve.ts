/**
 * Decides which lines an agent's markers name, and whether it may edit them.
 *
 * @module
 */

import type { RefusalCode } from "../errors.ts";
import type { Document } from "../text/document.ts";
import { anchorsNear, schemeOf } from "./anchor_source.ts";
import type { Ledger, Ledgers, Owner } from "./ledger.ts";
import type { Marker } from "./marker.ts";
import { firstMissing, firstPresent, includes } from "./ranges.ts";
import { lineRange } from "./show.ts";
import type { Seen, View } from "./view.ts";

/** Rows shown on each side of a line in doubt. */
const MARGIN = 3;
/** Rows shown of a range in doubt; the budget usually ends them first. */
const MAX_RANGE_ROWS = 400;
/** A changed range up to this long is shown whole; a longer one only where it changed. */
const SHORT_RANGE = 40;
/** A hint this close to its anchor is a miscount, not a sign of a mistyped anchor. */
const NEAR = 2;

const TOO_EARLY = "This was sent before you saw the rows that came with it. Check them and resend.";
const COPY_ONE = "Copy one from a row, reading the file if need be.";
const BEFORE_RESET = "dates from before anchors were reset";

/** Why one item of a request cannot be applied, before its rows are shown. */
export class Objection extends Error {
  readonly code: RefusalCode;
  /** Current lines that help the agent to try again. */
  readonly lines: number[];

  constructor(code: RefusalCode, message: string, lines: number[] = []) {
    super(message);
    this.code = code;
    this.lines = lines;
  }
}

/** The lines around a place in doubt. */
export function around(first: number, last: number = first): number[] {
  const head = lineRange(first - MARGIN, Math.min(last + MARGIN, first + MAX_RANGE_ROWS));
  return last + MARGIN > first + MAX_RANGE_ROWS ? [...head, last] : head;
}

/**
 * The absolute path of the file in which to resolve an anchor that came without one. For a mistyped
 * anchor it is the file of the nearest, where a {@linkcode Resolver} refuses it with that row.
 *
 * @throws {Objection} If the anchor points to no file.
 */
export function pathOfAnchor(ledgers: Ledgers, anchor: string): string {
  const { conversation } = ledgers;
  if (!schemeOf(conversation).isGlobal) {
    throw new Objection("E_BAD_REQUEST", "file_path is missing. Name the file.");
  }
  const owner = ledgers.ownerOf(anchor) ?? likelyMeant(ledgers, anchor)[0];
  if (owner) return owner.path;
  throw anchor.startsWith(conversation.prefix)
    ? new Objection("E_BAD_ANCHOR", `${anchor} is no anchor. ${COPY_ONE}`)
    : new Objection("E_STALE", `${anchor} ${BEFORE_RESET}. Read the file again.`);
}

/** The anchors that a string may be a typo of, with their files; live ones first. */
function likelyMeant(ledgers: Ledgers, typed: string): (Owner & { anchor: string })[] {
  const found = anchorsNear(ledgers.conversation, typed).flatMap((anchor) => {
    const owner = ledgers.ownerOf(anchor);
    return owner ? [{ ...owner, anchor }] : [];
  });
  const isLive = ({ ledger, anchor }: typeof found[number]) => ledger.lineOf(anchor) !== undefined;
  return [...found.filter(isLive), ...found.filter((each) => !isLive(each))];
}

/** Resolves markers in one file for the agent whose turn it is. */
export class Resolver {
  readonly document: Document;
  readonly ledger: Ledger;
  readonly view: View;
  /** Doubts that did not stop an edit. */
  readonly warnings: string[] = [];
  readonly #ledgers: Ledgers;
  readonly #resultBytes: number;
  #others: Ledger[] | undefined;

  /** @param resultBytes The size of a result, past which a line cannot be shown whole. */
  constructor(ledgers: Ledgers, document: Document, resultBytes: number) {
    this.#resultBytes = resultBytes;
    this.#ledgers = ledgers;
    this.document = document;
    this.ledger = ledgers.ledger(document);
    this.view = this.ledger.view(ledgers.agent);
  }

  /** What the agent had seen when it wrote this call. */
  get seen(): Seen {
    return this.view.earlier ?? this.view;
  }

  /** The ledgers of the other files that the agent has seen lately. */
  get others(): Ledger[] {
    return this.#others ??= this.#ledgers.otherLedgers(this.document.path);
  }

  /** @throws {Objection} Unless the marker names, beyond doubt, a line that the agent was shown. */
  line(marker: Marker): number {
    const { anchor, hint, text } = marker;
    const line = this.ledger.lineOf(anchor);
    if (line === undefined || !includes(this.view.anchored, line)) {
      throw this.#unknown(marker, line);
    }
    if (!includes(this.seen.anchored, line)) throw new Objection("E_RANGE_UNSERVED", TOO_EARLY);
    if (text !== undefined && text.trimEnd() !== this.document.lines.at(line).trimEnd()) {
      const message = `The text sent with ${anchor} is not that line's. Send the anchor alone.`;
      throw new Objection("E_BAD_ANCHOR", message, [line]);
    }
    if (hint !== undefined && !this.ledger.fits(anchor, hint)) this.#weighHint(anchor, hint, line);
    return line;
  }

  /** The first and last line of a range. @throws {Objection} As {@linkcode line} does. */
  range(start: Marker, end: Marker | undefined): [first: number, last: number] {
    let first: number, last: number;
    try {
      first = this.line(start);
      last = end ? this.line(end) : first;
    } catch (error) {
      if (!(error instanceof Objection) || error.code !== "E_STALE" || !end) throw error;
      const [from, to] = [this.#bestKnownLine(start), this.#bestKnownLine(end)];
      throw from <= to ? new Objection(error.code, error.message, around(from, to)) : error;
    }
    if (last < first) {
      throw new Objection(
        "E_BAD_REQUEST",
        `end ${end!.anchor} (line ${last}) is above anchor ${start.anchor} (line ${first}). ` +
          "Check both, and name the upper line first.",
        [first, last],
      );
    }
    return [first, last];
  }

  /**
   * @param partly Whether a line that was shown clipped will do.
   * @throws {Objection} Unless the lines are exactly what the agent was shown, in that order.
   */
  assertShown(first: number, last: number, partly = false): void {
    const objection = this.#objectToRange(this.seen, first, last, partly);
    if (!objection) return;
    // Rows that another call of the same message has just shown are not shown again.
    const remaining = this.view.earlier
      ? this.#objectToRange(this.view, first, last, partly)
      : objection;
    throw remaining ? objection : new Objection(objection.code, TOO_EARLY);
  }

  #objectToRange(seen: Seen, first: number, last: number, partly: boolean): Objection | undefined {
    const { known, anchored, broken } = seen;
    const breaks = listLines(first, last - 1, (line) => firstPresent(broken, line));
    const unknown = listLines(first, last, (line) => firstMissing(known, line));
    // A line that is anchored but not known was shown clipped; an unseen one is neither.
    const unseen = listLines(first, last, (from) => {
      let line = firstMissing(known, from);
      while (includes(anchored, line)) line = firstMissing(known, firstMissing(anchored, line));
      return line;
    });
    const lines = first === last ? `Line ${first}` : `Lines ${first}-${last}`;
    if (breaks.length) {
      return new Objection(
        "E_STALE",
        `${lines} changed since you saw them, first after line ${breaks[0]}. ` +
          "Check the current rows and resend.",
        last - first <= SHORT_RANGE
          ? around(first, last)
          : [...breaks.flatMap((line) => around(line, line + 1)), ...unseen],
      );
    }
    if (unseen.length) {
      return new Objection(
        "E_RANGE_UNSERVED",
        `${lines}: you were not shown all of this text, from line ${unseen[0]} on. Check the ` +
          "rows, read any that are still missing, and resend.",
        unseen,
      );
    }
    if (unknown.length === 0 || partly) return undefined;
    const [line] = unknown;
    const other = this.document.lines.at(line).length > this.#resultBytes - 1000
      ? "or use the shell, as it is too long to show"
      : `or first read it alone (offset ${line}, limit 1)`;
    return new Objection(
      "E_CLIPPED",
      `Line ${line} was shown clipped. Change a part of it with anchor, old_string and ` +
        `new_string, ${other}.`,
    );
  }

  /** Where a marker's line is or would be, as best known. */
  #bestKnownLine({ anchor, hint }: Marker): number {
    const line = this.ledger.lineOf(anchor) ?? this.ledger.formerLineOf(anchor) ?? hint ?? 1;
    return Math.min(line, this.document.lines.count);
  }

  /**
   * Another file that this anchor belongs to. Several can have a short anchor: that is then one in
   * which the agent was shown it, at the hinted line if there is one.
   */
  #owner({ anchor, hint }: Marker): string | undefined {
    if (schemeOf(this.#ledgers.conversation).isGlobal) {
      return this.ledger.hasUsed(anchor)
        ? undefined
        : this.#ledgers.ownerOf(anchor)?.ledger.data.displayPath;
    }
    return this.others.find((other) => {
      const line = other.lineOf(anchor);
      const view = other.data.views.find(({ agent }) => agent === this.view.agent)!;
      return line !== undefined && includes(view.anchored, line) &&
        (hint === undefined || other.fits(anchor, hint));
    })?.data.displayPath;
  }

  #unknown(marker: Marker, line: number | undefined): Objection {
    const { anchor } = marker;
    const rows = around(this.#bestKnownLine(marker));
    const owner = this.#owner(marker) ?? this.#owner({ anchor });
    if (line === undefined && this.ledger.hasUsed(anchor)) {
      const aside = owner ? ` (${owner} has that anchor too)` : "";
      const message = `The line ${anchor} was changed or removed${aside}. Use the current rows.`;
      return new Objection("E_STALE", message, rows);
    }
    if (owner) {
      const message = `${anchor} belongs to ${owner}, not ${this.document.displayPath}. ` +
        "Correct the path or the anchor.";
      return new Objection("E_BAD_ANCHOR", message, marker.hint ? rows : []);
    }
    if (line !== undefined) {
      const message = `You were not shown the row ${anchor}. Check the rows and resend.`;
      return new Objection("E_RANGE_UNSERVED", message, rows);
    }
    if (!anchor.startsWith(this.#ledgers.conversation.prefix)) {
      const message = `${anchor} ${BEFORE_RESET}. Use the current rows.`;
      return new Objection("E_STALE", message, rows);
    }
    return this.#mistyped(anchor, marker.hint === undefined ? undefined : rows);
  }

  /** @param hinted The lines around the marker's number, if it has one. */
  #mistyped(anchor: string, hinted: number[] | undefined): Objection {
    const cause = `${anchor} is no anchor of ${this.document.displayPath}.`;
    const meant = likelyMeant(this.#ledgers, anchor);
    const here = meant.filter(({ path }) => path === this.document.path);
    const live = here.map((each) => each.anchor).filter((near) => this.ledger.lineOf(near));
    if (live.length > 0) {
      const lines = live.map((near) => this.ledger.lineOf(near)!);
      const message = `${cause} If you mean ${live.join(" or ")}, resend with that.`;
      return new Objection("E_BAD_ANCHOR", message, [...lines, ...hinted ?? []]);
    }
    if (here.length > 0) {
      const message = `${cause} The nearest, ${here[0].anchor}, was changed or removed. ` +
        "Use the current rows.";
      return new Objection("E_BAD_ANCHOR", message, hinted ?? around(this.#bestKnownLine(here[0])));
    }
    const [other] = meant;
    const aside = other
      ? ` The nearest, ${other.anchor}, is in ${other.ledger.data.displayPath}.`
      : "";
    return new Objection("E_BAD_ANCHOR", `${cause}${aside} ${COPY_ONE}`, hinted ?? around(1));
  }

  /** Judges a hint that was never the anchor's line: a slip in the number, or in the anchor? */
  #weighHint(anchor: string, hint: number, line: number): void {
    const owner = this.#owner({ anchor, hint });
    if (owner) {
      throw new Objection(
        "E_LINE_HINT",
        `${anchor}:${hint} is a row of ${owner}; in ${this.document.displayPath}, ${anchor} is ` +
          `line ${line}. Correct the path or the marker.`,
        [line],
      );
    }
    const isNear = lineRange(hint - NEAR, hint + NEAR).some((at) => this.ledger.fits(anchor, at));
    const rival = this.ledger.linesOnceAt(hint).find((at) =>
      includes(this.seen.anchored, at) &&
      (!isNear || differsByOneLetter(anchor, this.ledger.anchorAt(at)!))
    );
    if (rival !== undefined) {
      throw new Objection(
        "E_LINE_HINT",
        `${anchor} is line ${line}, but ${hint} points to ${this.ledger.anchorAt(rival)}. ` +
          "Resend with the marker of the row that you mean.",
        [line, rival],
      );
    }
    this.warnings.push(
      `[E_LINE_HINT] ${anchor} was line ${line}, not ${hint}; the anchor was used.`,
    );
  }
}

/** The first lines up to `last` that `next`, which finds one at or after a line, yields. */
function listLines(first: number, last: number, next: (from: number) => number): number[] {
  const lines = [];
  for (
    let line = next(first);
    line <= last && lines.length < MAX_RANGE_ROWS;
    line = next(line + 1)
  ) {
    lines.push(line);
  }
  return lines;
}

function differsByOneLetter(a: string, b: string): boolean {
  return a.length === b.length && [...a].filter((letter, at) => letter !== b[at]).length === 1;
}
