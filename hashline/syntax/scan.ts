/**
 * Walks the files that a pattern could match. ripgrep lists those that hold its longest word, and
 * only those that hold all its tokens are parsed. Trees are kept by the text's hash, so a later
 * search parses nothing.
 *
 * @module
 */
import { setMaxListeners } from "node:events";
import { toDisplayPath } from "../display_path.ts";
import { Refusal } from "../errors.ts";
import { listFiles } from "../search/list_files.ts";
import { assertFile, Document, readDocument } from "../text/document.ts";
import type { Workspace } from "../workspace.ts";
import { SyntaxFailure } from "./failure.ts";
import { definitionOf } from "./languages/built_in.ts";
import { claims, isSearchable, type Language, type Languages } from "./languages/languages.ts";
import { isUnparsedCode } from "./languages/unparsed.ts";
import { PassedOver } from "./passed_over.ts";
import { checkPatternText, explainBadPattern } from "./pattern/hints.ts";
import { requiredWords } from "./pattern/holes.ts";
import { normalize } from "./pattern/normalize.ts";
import { cutScripts } from "./scripts.ts";
import type { Source, Syntax } from "./syntax.ts";
import { holdsAll } from "./unread.ts";

/** Which files a pattern is tried on. */
export interface ScanOptions {
  /** A file or folder; by default the workspace. In a folder, the rules of `grep` hold. */
  path?: string;
  /** A glob that file names must match, such as `src/**`. */
  include?: string;
  /** In a folder, the only language to search; for a file, the one to parse it in. */
  language?: string;
}

/** Files in hand at once: enough to keep the workers busy. */
const READ_AHEAD = 24;
/** Installed packages are left out even where nothing ignores them, unless `path` is inside one. */
const RIPGREP_ARGS = ["--glob=!node_modules/", "--glob=!site-packages/"];
/** The languages that the scripts of a component can be searched in. */
const SCRIPT_LANGUAGES = ["javascript", "typescript", "tsx"];

/** One pass of a pattern over files. */
export class Scan {
  readonly #syntax: Syntax;
  readonly #workspace: Workspace;
  readonly #languages: Languages;
  readonly #pattern: string;
  readonly #words: readonly string[];
  readonly #options: ScanOptions;
  readonly #passedOver = new PassedOver();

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
    return this.#passedOver.notices;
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
    const signal = AbortSignal.any(outer ? [outer, stop.signal] : [stop.signal]);
    // Each file in hand listens to it, and Node warns of more than ten.
    setMaxListeners(0, signal);
    const search = async (source: Source) => {
      const result = await visit(source, signal);
      const unread = await this.#syntax.unread(source, this.#pattern, { signal });
      this.#passedOver.unread.set(source.path, unread);
      return result;
    };
    if (info.type !== "directory") {
      assertFile(target, info);
      const document = await readDocument(files, target, info);
      const language = this.#languageOf(target.path, wanted)?.name ?? wanted?.name;
      const source = { path: target.displayPath, text: document.text, language };
      const result = await search(source);
      if (result !== undefined) yield [document, result];
      return;
    }

    this.#syntax.warmUp(wanted);
    const candidates = await this.#list(wanted, this.#words[0]);
    this.#syntax.warmUp(wanted, candidates.length);
    const start = (path: string) => {
      const visiting = this.#visit(path, wanted, search);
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
    wanted: Language | undefined,
    visit: (source: Source) => Promise<T | undefined>,
  ): Promise<[Document, T] | undefined> {
    const { files, root } = this.#workspace;
    const { documents, maxLength } = this.#syntax;
    const displayPath = toDisplayPath(root, path);
    const skip = async (reason: string) => {
      const language = this.#languageOf(path, wanted);
      if (language ? await this.#accepts(language) : isUnparsedCode(path)) {
        this.#passedOver.skipped.set(displayPath, reason);
      }
      return undefined;
    };
    const search = async ({ text, content: { hash } }: Document) => {
      if (!this.#words.every((word) => text.includes(word))) return undefined;
      const language = this.#languageOf(path, wanted, text);
      if (!language) {
        if (!wanted && holdsAll(text, this.#words)) {
          this.#passedOver.withoutGrammar.add(displayPath);
        }
        return undefined;
      }
      if (!await this.#accepts(language)) return undefined;
      return await visit({ path: displayPath, text, hash, language: language.name });
    };
    try {
      const info = await files.stat({ path, displayPath });
      if (info?.type !== "file") return undefined;
      if (info.size > maxLength) return await skip(`over ${maxLength / 1e6} MB`);
      // A kept text only rules a file out. What is shown or changed is read afresh.
      const kept = documents.get(path);
      const earlier = kept?.version === info.version ? await search(kept) : null;
      if (earlier === undefined) return undefined;
      const document = await readDocument(files, { path, displayPath }, info);
      documents.set(path, document);
      const isSame = earlier !== null && document.content.hash === kept?.content.hash;
      const result = isSame ? earlier : await search(document);
      if (result === undefined) return undefined;
      // Resolving costs as much as reading, and only a file that is shown or changed needs it.
      return [new Document(await files.resolve(path), info.version, document.content), result];
    } catch (error) {
      const { code } = error as { code?: unknown };
      if (code === "E_NOT_TEXT") return await skip("not UTF-8 text");
      if (code === "E_PARSER") return await skip("parser failed");
      // Errors of the file system have a code too; a cancellation or a defect has none.
      if (error instanceof SyntaxFailure || typeof code !== "string") throw error;
      return await skip("unreadable");
    }
  }

  async #accepts({ name }: Language): Promise<boolean> {
    const isValid = await this.#syntax.accepts(name, this.#pattern);
    if (!isValid) this.#passedOver.refusing.add(name);
    return isValid;
  }

  /** The files in the folder that hold the text `containing`, and are to be searched or named. */
  async #list(wanted: Language | undefined, containing?: string): Promise<string[]> {
    const { path, include } = this.#options;
    const onNotice = (notice: string) => this.#passedOver.listing.add(notice);
    const options = { path, include, containing, args: RIPGREP_ARGS, onNotice };
    return (await listFiles(this.#workspace, options)).filter((file) =>
      this.#languageOf(file, wanted) ||
      // Without a name to look for, every picture and note would have to be named.
      (!wanted && (containing !== undefined || isUnparsedCode(file)))
    );
  }

  /** The language in which a file is searched, if it is. Its `text` can settle what a name leaves open. */
  #languageOf(path: string, wanted: Language | undefined, text?: string): Language | undefined {
    if (wanted && claims(wanted, path)) return wanted;
    const own = this.#languages.detect(path, text);
    if (!own || !isSearchable(own)) return undefined;
    if (!wanted) return own;
    const isWanted = (name: string) =>
      name === wanted.name || definitionOf(name).searchedWith === wanted.name;
    const scripts = cutScripts({ path, text: text ?? "" }, own, this.#languages);
    if (!scripts) return isWanted(own.name) ? own : undefined;
    const mayFit = text === undefined
      ? SCRIPT_LANGUAGES.includes(wanted.name)
      : scripts.some(({ language }) => isWanted(language));
    return mayFit ? own : undefined;
  }

  /** "No matches" must mean that there was code to search, in which the pattern made sense. */
  async #confirmPattern(wanted: Language | undefined): Promise<void> {
    const counts = new Map<string, number>();
    for (const path of await this.#list(wanted)) {
      const language = this.#languageOf(path, wanted);
      if (language) counts.set(language.name, (counts.get(language.name) ?? 0) + 1);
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
