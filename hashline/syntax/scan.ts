/**
 * Walks the files that a pattern could match.
 *
 * @module
 */
import { toDisplayPath } from "../display_path.ts";
import { Refusal } from "../errors.ts";
import { nameSome } from "../name_some.ts";
import { listFiles } from "../search/list_files.ts";
import { assertFile, type Document, readDocument } from "../text/document.ts";
import type { Workspace } from "../workspace.ts";
import { SyntaxFailure } from "./failure.ts";
import { definitionOf } from "./languages/built_in.ts";
import { claims, hasGrammar, type Language, type Languages } from "./languages/languages.ts";
import { checkPatternText, explainBadPattern } from "./pattern/hints.ts";
import { requiredWords } from "./pattern/holes.ts";
import { normalize } from "./pattern/normalize.ts";
import type { Source, Syntax } from "./syntax.ts";

/** Which files a pattern is tried on. */
export interface ScanOptions {
  /** A file or folder; by default the workspace. In a folder, ripgrep's ignore rules hold. */
  path?: string;
  /** A glob that file names must match, such as `src/**`. */
  include?: string;
  /** In a folder, the only language to search; for a file, the one to parse it in. */
  language?: string;
}

/** Files in hand at once: enough to keep the workers busy. */
const READ_AHEAD = 24;
/** Skipped files named in one result. */
const MAX_NAMED = 10;
/** Installed packages are left out even where nothing ignores them, unless `path` is inside one. */
const RIPGREP_ARGS = ["--no-require-git", "--glob=!node_modules/", "--glob=!site-packages/"];

/** One pass of a pattern over files. */
export class Scan {
  readonly #syntax: Syntax;
  readonly #workspace: Workspace;
  readonly #languages: Languages;
  readonly #pattern: string;
  readonly #words: readonly string[];
  readonly #options: ScanOptions;
  readonly #skipped: string[] = [];
  /** The languages of likely files in which the pattern does not parse. */
  readonly #refusing = new Set<string>();

  constructor(syntax: Syntax, workspace: Workspace, pattern: string, options: ScanOptions) {
    this.#syntax = syntax;
    this.#workspace = workspace;
    this.#languages = syntax.languages;
    this.#pattern = normalize(pattern);
    this.#words = requiredWords(this.#pattern);
    this.#options = options;
    checkPatternText(this.#pattern);
  }

  /** What the caller must be told of files that were left out. */
  get notices(): string[] {
    const skipped = nameSome(this.#skipped.toSorted(), MAX_NAMED);
    const refusing = [...this.#refusing].filter((name) => !definitionOf(name).isIncidental).sort();
    return [
      ...skipped ? [`Skipped: ${skipped}.`] : [],
      ...refusing.length
        ? [`Skipped ${refusing.join(", ")} files, in which the pattern does not parse.`]
        : [],
    ];
  }

  /**
   * Yields, in path order, what `visit` makes of each file, unless that is undefined. If it yields
   * nothing, it makes sure that the pattern was a fair one.
   */
  async *run<T>(
    visit: (source: Source, signal: AbortSignal) => Promise<T | undefined>,
  ): AsyncGenerator<[Document, T]> {
    const { files, signal: outer } = this.#workspace;
    const wanted = this.#options.language
      ? this.#languages.named(this.#options.language)
      : undefined;
    const target = await files.resolve(this.#options.path ?? ".");
    const info = await files.stat(target);
    if (!info) {
      throw new Refusal("E_NOT_FOUND", `${target.displayPath} does not exist. Check the path.`);
    }
    const stop = new AbortController();
    // One for each file, as Node warns of a signal with many listeners.
    const signal = () => AbortSignal.any(outer ? [outer, stop.signal] : [stop.signal]);
    if (info.type !== "directory") {
      assertFile(target, info);
      const document = await readDocument(files, target, info);
      const language = this.#languageOf(target.path, wanted)?.name ?? wanted?.name;
      const result = await visit(
        { path: target.displayPath, text: document.text, language },
        signal(),
      );
      if (result !== undefined) yield [document, result];
      return;
    }

    const candidates = await this.#list(wanted, this.#words[0]);
    const start = ([path, language]: [string, Language]) => {
      const visiting = this.#visit(path, language, (source) => visit(source, signal()));
      visiting.catch(() => {});
      return visiting;
    };
    const pending = candidates.slice(0, READ_AHEAD).map(start);
    let isEmpty = true;
    try {
      for (let next = READ_AHEAD; pending.length > 0; next++) {
        outer?.throwIfAborted();
        const result = await pending.shift();
        if (next < candidates.length) pending.push(start(candidates[next]));
        if (!result) continue;
        isEmpty = false;
        yield result;
      }
    } finally {
      stop.abort();
    }
    if (isEmpty) await this.#confirmPattern(wanted);
  }

  async #visit<T>(
    path: string,
    language: Language,
    visit: (source: Source) => Promise<T | undefined>,
  ): Promise<[Document, T] | undefined> {
    const { files, root } = this.#workspace;
    const { documents, maxLength } = this.#syntax;
    const listed = { path, displayPath: toDisplayPath(root, path) };
    const accepts = async () => {
      const isValid = await this.#syntax.accepts(language.name, this.#pattern);
      if (!isValid) this.#refusing.add(language.name);
      return isValid;
    };
    const skip = async (reason: string) => {
      if (await accepts()) this.#skipped.push(`${listed.displayPath} (${reason})`);
      return undefined;
    };
    const search = async ({ text, content: { hash } }: Document) => {
      if (!this.#words.every((word) => text.includes(word)) || !await accepts()) return undefined;
      return await visit({ path: listed.displayPath, text, hash, language: language.name });
    };
    try {
      const info = await files.stat(listed);
      if (info?.type !== "file") return undefined;
      if (info.size > maxLength) return await skip(`over ${maxLength / 1e6} MB`);
      // A kept text only rules a file out. What is shown or changed is read afresh.
      const kept = documents.get(path);
      const earlier = kept?.version === info.version ? await search(kept) : null;
      if (earlier === undefined) return undefined;
      const document = await readDocument(files, await files.resolve(path), info);
      documents.set(path, document);
      const isSame = earlier !== null && document.content.hash === kept?.content.hash;
      const result = isSame ? earlier : await search(document);
      return result === undefined ? undefined : [document, result];
    } catch (error) {
      const { code } = error as { code?: unknown };
      if (code === "E_NOT_TEXT") return await skip("not UTF-8 text");
      if (code === "E_PARSER") return await skip("parser failed");
      // Errors of the file system have a code too; a cancellation or a defect has none.
      if (error instanceof SyntaxFailure || typeof code !== "string") throw error;
      return await skip("unreadable");
    }
  }

  /** The files in the folder that can be parsed, and that hold the text `containing`. */
  async #list(wanted: Language | undefined, containing?: string): Promise<[string, Language][]> {
    const { include } = this.#options;
    const path = this.#options.path === "-" ? "./-" : this.#options.path;
    // To ripgrep a glob overrides the ignore rules, which would let `*` rewrite dependencies.
    const [paths, included] = await Promise.all([
      listFiles(this.#workspace, { path, containing, args: RIPGREP_ARGS }),
      include
        ? listFiles(this.#workspace, { path, include, args: RIPGREP_ARGS }).then((all) =>
          new Set(all)
        )
        : undefined,
    ]);
    return paths.flatMap((file): [string, Language][] => {
      const language = included?.has(file) !== false && this.#languageOf(file, wanted);
      return language && hasGrammar(language) ? [[file, language]] : [];
    });
  }

  #languageOf(path: string, wanted: Language | undefined): Language | undefined {
    if (wanted && claims(wanted, path)) return wanted;
    const own = this.#languages.detect(path);
    if (!wanted || !own) return own;
    return definitionOf(own.name).searchedWith === wanted.name ? own : undefined;
  }

  /** "No matches" must mean that there was code to search, in which the pattern made sense. */
  async #confirmPattern(wanted: Language | undefined): Promise<void> {
    const counts = new Map<string, number>();
    for (const [, { name }] of await this.#list(wanted)) {
      counts.set(name, (counts.get(name) ?? 0) + 1);
    }
    const rank = (name: string) => counts.get(name)! - (definitionOf(name).isIncidental ? 1e9 : 0);
    const [main = wanted?.name, ...others] = [...counts.keys()].sort((a, b) => rank(b) - rank(a));
    const accepts = (name: string) => this.#syntax.accepts(name, this.#pattern);
    if (main && !await accepts(main)) {
      const verdicts = await Promise.all(others.map(accepts));
      throw explainBadPattern(this.#pattern, main, others.filter((_, at) => verdicts[at]));
    }
    if (counts.size > 0) return;
    throw new SyntaxFailure(
      "E_LANGUAGE",
      `There are no ${wanted ? `${wanted.name} files` : "files with a grammar"} to search. ` +
        "Check path and include, or use grep.",
    );
  }
}
