/**
 * Outlines the files that a search's hits are in, beginning while ripgrep is still searching.
 *
 * @module
 */
import { setTimeout as delay } from "node:timers/promises";
import { within } from "../../support/within.ts";
import { type Call, openDocument } from "../call.ts";
import type { Declaration } from "../hooks.ts";
import type { Document } from "../text/document.ts";
import type { GrepOptions } from "./options.ts";

/** A larger file is not outlined for a search. */
export const OUTLINED_BYTES = 2 ** 20;
/** A search is explained unasked only up to this size, and only as far as parsing is this quick. */
const UNASKED = { hits: 20, files: 8, milliseconds: 300 };
/** A search with many hits mostly shows that within this time, before any parse has slowed it. */
const HESITATION_MS = 25;

/** A version of a file whose outline has been asked for. */
interface Begun {
  document: Document;
  outlining: Promise<Declaration[] | undefined>;
}

/** The outlines for one search. */
export class HitOutlines {
  readonly #call: Call;
  readonly #options: GrepOptions;
  /** The files that were begun on early, by the paths that ripgrep gave. */
  readonly #early = new Map<string, Promise<Begun | undefined>>();
  /** Stops the parses once the hits prove too many to be explained. */
  readonly #tooMany = new AbortController();
  /** Ends the hesitation, once the search is over. */
  readonly #needed = new AbortController();

  constructor(call: Call, options: GrepOptions) {
    this.#call = call;
    this.#options = options;
  }

  /** Whether a search that found this much shows or names declarations. */
  areWanted(hits: number, files: number): boolean {
    const { expand, explain, context, before, after, filesOnly } = this.#options;
    if (filesOnly) return false;
    return !!expand || (!!explain && areFew(hits, files) && !(context || before || after));
  }

  /**
   * Begins on the files that have been found so far, unless they are more than a few.
   *
   * @returns Whether it is of any use to be told of further files.
   */
  anticipate(hits: number, paths: readonly string[]): boolean {
    if (!this.areWanted(hits, paths.length)) {
      this.#tooMany.abort();
      // Files can still be dropped from the search, which may leave few hits after all.
      this.#early.clear();
      return false;
    }
    if (!this.#call.outliner || !areFew(hits, paths.length)) return false;
    for (const path of paths) {
      // A file that cannot be opened is reported when its hits are shown.
      if (!this.#early.has(path)) this.#early.set(path, this.#begin(path).catch(() => undefined));
    }
    return true;
  }

  /** A file's declarations. It has none if it cannot be parsed, or not soon enough to go unasked. */
  async of(path: string, document: Document): Promise<Declaration[]> {
    this.#needed.abort();
    const early = await this.#early.get(path);
    const isSame = early?.document.content.hash === document.content.hash;
    const outlining = isSame ? early.outlining : this.#outline(document, this.#call.signal);
    return await (this.#options.expand ? outlining : within(UNASKED.milliseconds, outlining)) ?? [];
  }

  async #begin(path: string): Promise<Begun> {
    await delay(HESITATION_MS, undefined, { signal: this.#needed.signal }).catch(() => {});
    const signals = [this.#call.signal, this.#tooMany.signal].filter((each) => each !== undefined);
    const signal = AbortSignal.any(signals);
    signal.throwIfAborted();
    const document = await openDocument(this.#call, path, OUTLINED_BYTES);
    return { document, outlining: this.#outline(document, signal) };
  }

  async #outline(document: Document, signal?: AbortSignal): Promise<Declaration[] | undefined> {
    return await this.#call.outliner?.(document, signal).catch(() => undefined);
  }
}

function areFew(hits: number, files: number): boolean {
  return hits <= UNASKED.hits && files <= UNASKED.files;
}
