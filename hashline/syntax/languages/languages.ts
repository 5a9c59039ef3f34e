import { basename } from "node:path";
import { SyntaxFailure } from "../failure.ts";
import { BUILT_IN, definitionOf } from "./built_in.ts";

/** A tree-sitter grammar to use beside, or instead of, the built-in ones. */
export interface Grammar {
  /** The name by which a search asks for it. A built-in name replaces that grammar. */
  readonly name: string;
  /** The absolute path of its `.wasm` file. */
  readonly path: string;
  /** The endings of its files' names, such as `.lua`. */
  readonly extensions: readonly string[];
}

/** A language that files can be parsed in. */
export interface Language {
  /** Its lower-case name. */
  readonly name: string;
  /** The endings of its files' names, in lower case. One without a dot is a whole name. */
  readonly extensions: readonly string[];
  /** Its grammar file; absent for a built-in grammar. */
  readonly path?: string;
}

/** Which languages are in use. */
export interface LanguageOptions {
  /** Further grammars. None by default. */
  readonly grammars?: readonly Grammar[];
  /** Names of languages to leave alone. None by default. */
  readonly disabled?: readonly string[];
}

function canonical(name: string): string {
  const lower = name.trim().toLowerCase();
  return BUILT_IN.find(({ aliases }) => aliases?.includes(lower))?.name ?? lower;
}

/** Whether `language` has a grammar. */
export function hasGrammar(language: Language): boolean {
  return !definitionOf(language.name).hasNoGrammar || language.path !== undefined;
}

/** Whether patterns can be found in `language`, or in the scripts that its files hold. */
export function isSearchable(language: Language): boolean {
  return hasGrammar(language) || definitionOf(language.name).findScripts !== undefined;
}

/** Whether the file at `path` has one of the names that `language` lists. */
export function claims(language: Language, path: string): boolean {
  const name = basename(path).toLowerCase();
  return language.extensions.some((end) => end.includes(".") ? name.endsWith(end) : name === end);
}

/**
 * The languages in use, and which of them a file is written in.
 *
 * @example Usage
 * ```ts
 * import assert from "node:assert/strict";
 *
 * assert.equal(new Languages().detect("src/main.rs")?.name, "rust");
 * assert.equal(new Languages({ disabled: ["rust"] }).detect("src/main.rs"), undefined);
 * ```
 */
export class Languages {
  /** The languages that are switched on, added grammars first. */
  readonly all: readonly Language[];
  readonly #disabled: ReadonlySet<string>;

  /** Takes the built-in languages, with the changes in `options`. */
  constructor({ grammars = [], disabled = [] }: LanguageOptions = {}) {
    const added = grammars.map(({ name, path, extensions }) => ({
      name: canonical(name),
      path,
      extensions: extensions.map((end) => end.toLowerCase().replace(/^\*?\.?/, ".")),
    }));
    this.#disabled = new Set(disabled.map(canonical));
    const builtIn = BUILT_IN.map(({ name, extensions }) => ({ name, extensions }))
      .filter(({ name }) => !added.some((grammar) => grammar.name === name));
    this.all = [...added, ...builtIn].filter(({ name }) => !this.#disabled.has(name));
  }

  /** The language of a file, by its name or, given its `text`, by its `#!` line. */
  detect(path: string, text = ""): Language | undefined {
    const byName = this.all.find((language) => claims(language, path));
    if (byName) return byName;
    const program = /^#!\s*\S*\/(?:env +(?:-\S+ +)*)?([a-z]+)/.exec(text.slice(0, 200))?.[1];
    return program ? this.all.find(({ name }) => name === canonical(program)) : undefined;
  }

  /**
   * The searchable language that goes by `name` or by a usual short form of it.
   *
   * @throws {SyntaxFailure} `E_LANGUAGE` if there is none, or it is switched off.
   */
  named(name: string): Language {
    const wanted = canonical(name);
    const language = this.all.find((each) => each.name === wanted && isSearchable(each));
    if (language) return language;
    const usable = this.all.filter(isSearchable);
    const cause = this.#disabled.has(wanted)
      ? `Parsing ${wanted} is switched off in the settings`
      : `There is no grammar for ${JSON.stringify(name)}`;
    throw new SyntaxFailure(
      "E_LANGUAGE",
      `${cause}. Use grep, or one of: ${usable.map((each) => each.name).join(", ")}.`,
    );
  }
}
