import { availableParallelism } from "node:os";
import { LRUCache } from "lru-cache";
import type { Declaration } from "../hooks.ts";
import { TextCache } from "../state/texts.ts";
import { digest } from "../text/content.ts";
import type { SyntaxProblem } from "./check/find_errors.ts";
import { SyntaxFailure } from "./failure.ts";
import {
  hasGrammar,
  type Language,
  type LanguageOptions,
  Languages,
} from "./languages/languages.ts";
import { lineFinder } from "./offsets.ts";
import { headings } from "./outline/headings.ts";
import { outline } from "./outline/outline.ts";
import { salvage } from "./outline/salvage.ts";
import { FlatTree, NODE_BYTES, type Nodes, type Vocabulary } from "./parser/flat_tree.ts";
import { Pool } from "./parser/pool.ts";
import type { Pattern } from "./pattern/compile.ts";
import { checkPatternText, explainBadPattern } from "./pattern/hints.ts";
import { findMatches, mayMatch, type TreeMatch } from "./pattern/match.ts";
import { normalize } from "./pattern/normalize.ts";
import { rewrite, type Rewritten } from "./rewrite/rewrite.ts";
import { parseTemplate } from "./rewrite/template.ts";

/** How a {@link Syntax} works. */
export interface SyntaxOptions {
  /** The languages in use, or a function that is asked on every call. All built-in by default. */
  readonly languages?: LanguageOptions | (() => LanguageOptions);
  /** The longest text to parse, in characters. 2,000,000 by default. */
  readonly maxLength?: number;
  /** The memory for trees and texts that are kept between calls. 192 MiB by default. */
  readonly cacheBytes?: number;
  /** The most worker threads. By default one for each processor, up to 4. */
  readonly workers?: number;
}

/** A text to parse. */
export interface Source {
  /** The file's name or path, which tells its language. Nothing is read from it. */
  readonly path: string;
  /** Its text, without a byte-order mark. */
  readonly text: string;
  /** The language to parse it in, whatever its name says. */
  readonly language?: string;
  /** A fingerprint of the text, if one is at hand. It saves computing another. */
  readonly hash?: string;
}

/** Lets a call be cancelled. */
export interface Cancellable {
  /** Rejects the call with its reason, and stops the parse. */
  readonly signal?: AbortSignal;
}

/** Code that fits a pattern. */
export interface Match {
  /** The UTF-16 offset at which it starts. */
  readonly start: number;
  /** The offset just past it. */
  readonly end: number;
  /** Its first line, counted from 1. */
  readonly line: number;
  /** Its last line. */
  readonly endLine: number;
  /** The code that each named metavariable stands for, by its name without `$`. */
  readonly captures: Readonly<Record<string, string>>;
}

/**
 * Parses texts, to search, rewrite, outline and check them. It starts worker threads when first
 * used; they do not keep the process alive, and end after five idle minutes.
 *
 * @example Usage
 * ```ts
 * import assert from "node:assert/strict";
 *
 * const syntax = new Syntax();
 * const source = { path: "main.py", text: "print(total)\n" };
 * const { text } = await syntax.rewrite(source, "print($A)", "log.info($A)");
 * assert.equal(text, "log.info(total)\n");
 * await syntax.close();
 * ```
 */
export class Syntax {
  /** The longest text that is parsed, in characters. */
  readonly maxLength: number;
  /** The files that searches read last, so that the next can pass over those that are unchanged. */
  readonly documents: TextCache;
  readonly #languageOptions: () => LanguageOptions;
  #languages?: { key: string; value: Languages };
  readonly #pool: Pool;
  readonly #trees: LRUCache<string, Nodes>;
  readonly #patterns = new LRUCache<string, Promise<Pattern>>({ max: 500 });
  readonly #vocabularies = new LRUCache<string, Promise<Vocabulary>>({ max: 100 });

  /** Changes that added no error. A rewrite is checked before it is written, and again after. */
  readonly #passed = new LRUCache<string, true>({ max: 1000 });

  /** Creates a parser. This costs nothing until it is used. */
  constructor(options: SyntaxOptions = {}) {
    const { languages = {}, workers = Math.min(4, availableParallelism()) } = options;
    this.maxLength = options.maxLength ?? 2_000_000;
    this.#languageOptions = typeof languages === "function" ? languages : () => languages;
    this.#pool = new Pool({ size: workers, timeoutMs: 20_000, idleMs: 300_000 });
    const { cacheBytes = 192 * 2 ** 20 } = options;
    this.documents = new TextCache(Math.ceil(cacheBytes / 3));
    this.#trees = new LRUCache({
      maxSize: Math.ceil(cacheBytes * 2 / 3),
      sizeCalculation: ({ kinds }) => kinds.length * NODE_BYTES + TREE_OVERHEAD,
    });
  }

  /** The languages in use at this moment. */
  get languages(): Languages {
    const options = this.#languageOptions();
    const key = JSON.stringify(options);
    if (this.#languages?.key !== key) this.#languages = { key, value: new Languages(options) };
    return this.#languages.value;
  }

  /**
   * Whether `pattern` parses in `language`.
   *
   * @throws {SyntaxFailure} `E_PATTERN` if it could not in any; `E_LANGUAGE`; `E_GRAMMAR`.
   */
  async accepts(language: string, pattern: string): Promise<boolean> {
    return (await this.#compile(this.languages.named(language), pattern)).readings.length > 0;
  }

  /**
   * Finds the code in `source` that fits `pattern`, in order, outer matches first.
   *
   * @throws {SyntaxFailure} `E_PATTERN` if the pattern does not parse; `E_LANGUAGE` if no grammar
   * fits the file; `E_TOO_LARGE`.
   */
  async find(source: Source, pattern: string, options: Cancellable = {}): Promise<Match[]> {
    const { found } = await this.#match(source, pattern, options);
    if (found.length === 0) return [];
    const { text } = source;
    const lineAt = lineFinder(text);
    return found.map(({ start, end, bindings }) => {
      const captures: Record<string, string> = {};
      for (const { goal, start, end } of bindings) {
        if (goal.type === "hole" && goal.name) captures[goal.name] ??= text.slice(start, end);
      }
      return { start, end, line: lineAt(start), endLine: lineAt(end - 1), captures };
    });
  }

  /**
   * Replaces each match of `pattern` with `replacement`, which may use its metavariables. Matches
   * inside a metavariable are rewritten too. The result is not checked; see {@link Syntax.check}.
   *
   * @throws {SyntaxFailure} As {@link Syntax.find} does; `E_REWRITE` for an unknown metavariable.
   */
  async rewrite(
    source: Source,
    pattern: string,
    replacement: string,
    options: Cancellable = {},
  ): Promise<Rewritten> {
    const template = parseTemplate(normalize(pattern), replacement);
    const { tree, found } = await this.#match(source, pattern, options);
    if (!tree || found.length === 0) return { text: source.text, splices: [], count: 0, left: [] };
    return rewrite(tree, found, normalize(pattern), template);
  }

  /**
   * Lists the declarations in `source`, or the headings in Markdown; undefined if its language is
   * unknown or switched off.
   *
   * @throws {SyntaxFailure} `E_TOO_LARGE`.
   */
  async outline(source: Source, options: Cancellable = {}): Promise<Declaration[] | undefined> {
    const language = this.#languageOf(source);
    if (!language) return undefined;
    if (!hasGrammar(language)) return headings(source.text);
    const tree = await this.#parse(source, language, options);
    return await salvage(
      tree,
      outline(tree, language.name),
      async (text) =>
        outline(await this.#parse({ path: source.path, text }, language, options), language.name),
    );
  }

  /**
   * Lists the syntax errors in `source` that its earlier text, `before`, did not have. A file
   * without a grammar has none.
   *
   * @throws {SyntaxFailure} `E_TOO_LARGE`.
   */
  async check(source: Source, before = "", options: Cancellable = {}): Promise<SyntaxProblem[]> {
    const language = this.#languageOf(source);
    if (!language || !hasGrammar(language)) return [];
    this.#checkLength(source);
    const { path, text: after } = source;
    const key = keyOf(language) + digest(before) + digest(after);
    if (this.#passed.has(key)) return [];
    const job = { type: "check", language, path, before, after } as const;
    const problems = await this.#pool.run(job, { signal: options.signal, urgent: true });
    if (problems.length === 0) this.#passed.set(key, true);
    return problems;
  }

  /** Ends the workers and forgets every tree. A later call starts afresh. */
  async close(): Promise<void> {
    for (const kept of [this.#trees, this.#patterns, this.#vocabularies, this.#passed]) {
      kept.clear();
    }
    await this.#pool.close();
  }

  #languageOf({ path, text, language }: Source): Language | undefined {
    return language ? this.languages.named(language) : this.languages.detect(path, text);
  }

  async #match(
    source: Source,
    text: string,
    options: Cancellable,
  ): Promise<{ tree?: FlatTree; found: TreeMatch[] }> {
    const language = this.#languageOf(source);
    if (!language || !hasGrammar(language)) {
      throw new SyntaxFailure(
        "E_LANGUAGE",
        `No grammar is in use for ${source.path}. Name its language, or use grep.`,
      );
    }
    const pattern = await this.#compile(language, text);
    if (pattern.readings.length === 0) throw explainBadPattern(pattern.text, language.name);
    if (!mayMatch(source.text, pattern)) return { found: [] };
    const tree = await this.#parse(source, language, options);
    return { tree, found: findMatches(tree, pattern) };
  }

  #compile(language: Language, text: string): Promise<Pattern> {
    return remember(this.#patterns, `${keyOf(language)}\n${text}`, () => {
      const pattern = normalize(text);
      checkPatternText(pattern);
      return this.#pool.run({ type: "compile", language, pattern }, { urgent: true });
    });
  }

  async #parse(source: Source, language: Language, { signal }: Cancellable): Promise<FlatTree> {
    signal?.throwIfAborted();
    this.#checkLength(source);
    const { text } = source;
    const vocabulary = await remember(
      this.#vocabularies,
      keyOf(language),
      () => this.#pool.run({ type: "vocabulary", language }, { urgent: true }),
    );
    const key = keyOf(language) + (source.hash ?? digest(text));
    let nodes = this.#trees.get(key);
    if (!nodes) {
      nodes = await this.#pool.run({ type: "parse", language, text }, { signal });
      this.#trees.set(key, nodes);
    }
    return new FlatTree(nodes, vocabulary, text);
  }

  #checkLength({ path, text }: Source): void {
    if (text.length <= this.maxLength) return;
    throw new SyntaxFailure(
      "E_TOO_LARGE",
      `${path} is too large to parse (over ${this.maxLength} characters). ` +
        "Use grep, and read with offset and limit.",
    );
  }
}

/** Roughly what a kept tree costs beyond its nodes: its key and five array objects. */
const TREE_OVERHEAD = 1500;

function keyOf({ name, path = "" }: Language): string {
  return `${name}\n${path}`;
}

/** Shares one run of `start` among all who ask for `key`, but does not keep a failure. */
function remember<T>(
  map: LRUCache<string, Promise<T>>,
  key: string,
  start: () => Promise<T>,
): Promise<T> {
  let promise = map.get(key);
  if (!promise) {
    promise = start();
    map.set(key, promise);
    promise.catch(() => map.delete(key));
  }
  return promise;
}
