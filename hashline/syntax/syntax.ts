import { availableParallelism } from "node:os";
import { basename } from "node:path";
import { LRUCache } from "lru-cache";
import type { Declaration } from "../hooks.ts";
import { TextCache } from "../state/texts.ts";
import { digest } from "../text/content.ts";
import { spliceText } from "../text/splice.ts";
import type { Verdict } from "./check/introduced_errors.ts";
import { SyntaxFailure } from "./failure.ts";
import { definitionOf } from "./languages/built_in.ts";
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
import { linesInStrings } from "./outline/strings.ts";
import { FlatTree, NODE_BYTES, type Nodes, type Vocabulary } from "./parser/flat_tree.ts";
import { Pool } from "./parser/pool.ts";
import type { Pattern } from "./pattern/compile.ts";
import { checkPatternText, explainBadPattern } from "./pattern/hints.ts";
import { requiredWords } from "./pattern/holes.ts";
import { findMatches, mayMatch, type TreeMatch } from "./pattern/match.ts";
import { normalize } from "./pattern/normalize.ts";
import type { SyntaxProblem } from "./readers/reader.ts";
import type { Rewritten } from "./rewrite/rewrite.ts";
import { parseTemplate } from "./rewrite/template.ts";
import {
  type CutScript,
  cutScripts,
  inFile,
  inScripts,
  judgeScripts,
  markupOf,
} from "./scripts.ts";
import { unreadInMarkup, unreadInTree, type UnreadLine } from "./unread.ts";

/** How a {@link Syntax} works. */
export interface SyntaxOptions {
  /** The languages in use, or a function that is asked on every call. All built-in by default. */
  readonly languages?: LanguageOptions | (() => LanguageOptions);
  /** The longest text to parse, in characters. 2,000,000 by default. */
  readonly maxLength?: number;
  /** The memory for trees, outlines and texts that are kept between calls. 192 MiB by default. */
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
  readonly #outlines: LRUCache<string, readonly Declaration[]>;
  readonly #patterns = new LRUCache<string, Promise<Pattern>>({ max: 500 });
  readonly #vocabularies = new LRUCache<string, Promise<Vocabulary>>({ max: 100 });

  /** Changes that added no error. A rewrite is checked before it is written, and again after. */
  readonly #passed = new LRUCache<string, true>({ max: 1000 });

  /** Creates a parser. This costs nothing until it is used. */
  constructor(options: SyntaxOptions = {}) {
    const { languages = {}, workers = Math.min(4, availableParallelism()) } = options;
    this.maxLength = options.maxLength ?? 2_000_000;
    this.#languageOptions = typeof languages === "function" ? languages : () => languages;
    this.#pool = new Pool({ entry: WORKER, size: workers, timeoutMs: 20_000, idleMs: 300_000 });
    const { cacheBytes = 192 * 2 ** 20 } = options;
    this.documents = new TextCache(Math.ceil(cacheBytes * CACHE_SHARES.documents));
    this.#outlines = new LRUCache({ maxSize: Math.ceil(cacheBytes * CACHE_SHARES.outlines) });
    this.#trees = new LRUCache({
      maxSize: Math.ceil(cacheBytes * CACHE_SHARES.trees),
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
    const named = this.languages.named(language);
    // A component's scripts are TypeScript or JavaScript, whose patterns are all valid in TSX.
    const grammar = hasGrammar(named) ? named : { name: "tsx", extensions: [] };
    return (await this.#compile(grammar, pattern)).readings.length > 0;
  }

  /**
   * Finds the code in `source` that fits `pattern`, in order, outer matches first.
   *
   * @throws {SyntaxFailure} `E_PATTERN` if the pattern does not parse; `E_LANGUAGE` if no grammar
   * fits the file; `E_TOO_LARGE`.
   */
  async find(source: Source, pattern: string, options: Cancellable = {}): Promise<Match[]> {
    const scripts = await this.#scriptsFor(source, pattern);
    if (scripts) return await inScripts(scripts, (script) => this.find(script, pattern, options));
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
   * inside a metavariable are rewritten too. The result is parsed, and a match is left as it was if
   * neither parentheses nor a semicolon keep its captures and the code around it as they were.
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
    const scripts = await this.#scriptsFor(source, pattern);
    if (scripts) {
      const parts = await Promise.all(
        scripts.map((script) => this.rewrite(script.source, pattern, replacement, options)),
      );
      const splices = parts.flatMap((part, at) => part.splices.map((s) => inFile(s, scripts[at])));
      const left = parts.flatMap((part, at) => part.left.map((each) => inFile(each, scripts[at])));
      const count = parts.reduce((sum, part) => sum + part.count, 0);
      return { text: spliceText(source.text, splices), splices, count, left };
    }
    const { tree, found } = await this.#match(source, pattern, options);
    if (!tree || found.length === 0) return { text: source.text, splices: [], count: 0, left: [] };
    const language = this.#languageOf(source)!;
    const { rewrite } = await import("./rewrite/rewrite.ts");
    return await rewrite({
      tree,
      matches: found,
      pattern: normalize(pattern),
      template,
      quirks: definitionOf(language.name).quirks ?? {},
      parse: (text) => this.#parse({ path: source.path, text }, language, options),
      findObjections: (text) =>
        this.#pool.run({ type: "object", language, path: source.path, text }, options),
    });
  }

  /**
   * Lists the lines that hold the names in `pattern` where {@link Syntax.find} cannot look.
   *
   * @throws {SyntaxFailure} As {@link Syntax.find} does.
   */
  async unread(source: Source, pattern: string, options: Cancellable = {}): Promise<UnreadLine[]> {
    const words = requiredWords(normalize(pattern));
    if (words.length === 0) return [];
    const scripts = await this.#scriptsFor(source, pattern);
    if (scripts) {
      const inCode = await inScripts(scripts, (script) => this.unread(script, pattern, options));
      return [...inCode, ...unreadInMarkup(source.text, scripts, words)];
    }
    const { tree, compiled } = await this.#prepare(source, pattern, options);
    return tree ? unreadInTree(tree, words, () => findMatches(tree, compiled)) : [];
  }

  /**
   * Lists the lines of `source` that begin inside a string; undefined if it has no grammar.
   *
   * @throws {SyntaxFailure} `E_TOO_LARGE`.
   */
  async linesInStrings(source: Source, options: Cancellable = {}): Promise<number[] | undefined> {
    const scripts = this.#scriptsOf(source);
    if (scripts) {
      const found = await inScripts(
        scripts,
        async (script) => (await this.linesInStrings(script, options))?.map((line) => ({ line })),
      );
      return found.map(({ line }) => line);
    }
    const language = this.#languageOf(source);
    if (!language || !hasGrammar(language)) return undefined;
    return linesInStrings(await this.#parse(source, language, options));
  }

  /**
   * Lists the declarations in `source`, or its headings or keys; undefined if its language is
   * unknown or switched off.
   *
   * @throws {SyntaxFailure} `E_TOO_LARGE`.
   */
  async outline(source: Source, options: Cancellable = {}): Promise<Declaration[] | undefined> {
    const language = this.#languageOf(source);
    if (!language) return undefined;
    const scripts = this.#scriptsOf(source);
    if (scripts) return await inScripts(scripts, (script) => this.outline(script, options));
    const { hasNoGrammar, isData } = definitionOf(language.name);
    if (hasNoGrammar && isData) {
      this.#checkLength(source);
      return await this.#pool.run({ type: "outline", language, text: source.text }, options);
    }
    if (!hasGrammar(language)) return headings(source.text);
    options.signal?.throwIfAborted();
    this.#checkLength(source);
    const hash = source.hash ?? digest(source.text);
    const key = keyOf(language) + hash;
    let declarations = this.#outlines.get(key);
    if (!declarations) {
      declarations = await this.#outlineByTree({ ...source, hash }, language, options);
      // The names are slices of the text, so they keep all of it alive.
      const size = 2 * source.text.length + DECLARATION_BYTES * (declarations.length + 1);
      this.#outlines.set(key, declarations, { size });
    }
    return declarations.map((each) => ({ ...each, path: [...each.path] }));
  }

  /**
   * Lists the syntax errors in `source` that its earlier text, `before`, did not have. A file
   * that cannot be checked has none; {@link Syntax.judge} tells the two apart.
   *
   * @throws {SyntaxFailure} `E_TOO_LARGE`.
   */
  async check(source: Source, before = "", options: Cancellable = {}): Promise<SyntaxProblem[]> {
    return (await this.judge(source, before, options)).problems;
  }

  /**
   * Checks as {@link Syntax.check} does, and says if some of a known language's text was passed over.
   *
   * @throws {SyntaxFailure} `E_TOO_LARGE`.
   */
  async judge(source: Source, before = "", options: Cancellable = {}): Promise<Verdict> {
    const scripts = this.#scriptsOf(source);
    if (scripts) {
      const earlier = this.#scriptsOf({ ...source, text: before })!;
      const verdict = await judgeScripts(
        scripts,
        earlier,
        (...change) => this.judge(...change, options),
      );
      const isMarkupSame = markupOf(source.text, scripts) === markupOf(before, earlier);
      return isMarkupSame || verdict.unchecked ? verdict : { ...verdict, unchecked: "its markup" };
    }
    const language = this.#languageOf(source);
    if (!language || !(hasGrammar(language) || definitionOf(language.name).isData)) {
      return { problems: [] };
    }
    this.#checkLength(source);
    const { path, text: after } = source;
    const key = keyOf(language) + basename(path) + digest(before) + digest(after);
    if (this.#passed.has(key)) return { problems: [] };
    const job = { type: "check", language, path, before, after } as const;
    const verdict = await this.#pool.run(job, { signal: options.signal, urgent: true });
    if (verdict.problems.length === 0 && !verdict.unchecked) this.#passed.set(key, true);
    return verdict;
  }

  /**
   * Starts workers while the caller does more, with the grammar of `language` if that is known.
   *
   * @param files How many files are about to be parsed. No more workers than that are started.
   */
  warmUp(language?: Language, files = 1): void {
    this.#pool.warmUp(language, files);
  }

  /** Ends the workers and forgets every tree. A later call starts afresh. */
  async close(): Promise<void> {
    const caches = [this.#trees, this.#outlines, this.#patterns, this.#vocabularies, this.#passed];
    for (const cache of caches) cache.clear();
    await this.#pool.close();
  }

  #languageOf({ path, text, language }: Source): Language | undefined {
    return language ? this.languages.named(language) : this.languages.detect(path, text);
  }

  #scriptsOf(source: Source): CutScript[] | undefined {
    return cutScripts(source, this.#languageOf(source), this.languages);
  }

  /** The scripts of a component in whose languages `pattern` parses. */
  async #scriptsFor(source: Source, pattern: string): Promise<CutScript[] | undefined> {
    const scripts = this.#scriptsOf(source)?.filter(({ isParsed }) => isParsed);
    if (!scripts) return undefined;
    const fits = await Promise.all(scripts.map(({ language }) => this.accepts(language, pattern)));
    const { name } = this.#languageOf(source)!;
    if (!fits.includes(true) && !await this.accepts(name, pattern)) {
      throw explainBadPattern(normalize(pattern), name);
    }
    return scripts.filter((_, at) => fits[at]);
  }

  async #outlineByTree(
    source: Source,
    language: Language,
    options: Cancellable,
  ): Promise<Declaration[]> {
    const tree = await this.#parse(source, language, options);
    return await salvage(
      tree,
      outline(tree, language.name),
      async (text) =>
        outline(await this.#parse({ path: source.path, text }, language, options), language.name),
    );
  }

  async #match(
    source: Source,
    pattern: string,
    options: Cancellable,
  ): Promise<{ tree?: FlatTree; found: TreeMatch[] }> {
    const { tree, compiled } = await this.#prepare(source, pattern, options);
    return { tree, found: tree ? findMatches(tree, compiled) : [] };
  }

  /** Compiles a pattern, and parses `source` unless it lacks one of the pattern's tokens. */
  async #prepare(
    source: Source,
    text: string,
    options: Cancellable,
  ): Promise<{ tree?: FlatTree; compiled: Pattern }> {
    const language = this.#languageOf(source);
    if (!language || !hasGrammar(language)) {
      throw new SyntaxFailure(
        "E_LANGUAGE",
        `No grammar is in use for ${source.path}. Name its language, or use grep.`,
      );
    }
    const pattern = await this.#compile(language, text);
    if (pattern.readings.length === 0) throw explainBadPattern(pattern.text, language.name);
    if (!mayMatch(source.text, pattern)) return { compiled: pattern };
    return { tree: await this.#parse(source, language, options), compiled: pattern };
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
    const vocabulary = await this.#vocabularyOf(language);
    const key = keyOf(language) + (source.hash ?? digest(text));
    let nodes = this.#trees.get(key);
    if (!nodes) {
      nodes = await this.#pool.run({ type: "parse", language, text }, { signal });
      this.#trees.set(key, nodes);
    }
    return new FlatTree(nodes, vocabulary, text);
  }

  #vocabularyOf(language: Language): Promise<Vocabulary> {
    return remember(
      this.#vocabularies,
      keyOf(language),
      () => this.#pool.run({ type: "vocabulary", language }, { urgent: true }),
    );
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

/** The build copies this file into `mod.js`, which is in the same folder. */
const WORKER = new URL(
  new URL(import.meta.url).pathname.endsWith(".ts") ? "./worker.ts" : "./worker.js",
  import.meta.url,
);
/** How `cacheBytes` is divided. */
const CACHE_SHARES = { trees: 0.6, documents: 0.33, outlines: 0.07 };
/** Roughly what a kept declaration costs. */
const DECLARATION_BYTES = 250;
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
