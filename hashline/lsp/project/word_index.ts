import { readFileSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { basename, dirname, join, relative, sep } from "node:path";
import { setImmediate } from "node:timers/promises";
import ignore, { type Ignore } from "ignore";
import { DELETED, type FileChanges } from "../server/file_changes.ts";
import { decodeLeniently } from "./read_text.ts";

/** Larger files are generated, and tsserver declines them too. */
const MAX_FILE_BYTES = 4 * 2 ** 20;
const WORD = /[\p{ID_Continue}$]+/gu;
const HIDDEN_OR_INSTALLED = /[\\/](\.|(site|dist)-packages[\\/]|__pypackages__[\\/])/;
/** Stems that say nothing: such a file is imported by its folder's name. */
const ANONYMOUS = /^(index|mod|lib|main|__init__)$/;
const ASCII_WORD = /[\w$]+/g;

/** The distinct runs of identifier characters in a text. */
export function wordsOf(text: string): Set<string> {
  // deno-lint-ignore no-control-regex
  return new Set(text.match(/[^\x00-\x7f]/.test(text) ? WORD : ASCII_WORD));
}

/** The word by which other files import this one. */
export function moduleWord(path: string): string {
  const [stem] = basename(path).split(".");
  return ANONYMOUS.test(stem) || path.endsWith(".go") ? basename(dirname(path)) : stem;
}

/** Whether a file is a component, page or notebook, whose code is hidden from most servers. */
export function embedsCode(path: string): boolean {
  return /\.(vue|svelte|astro|mdx|ipynb)$/i.test(path);
}

/**
 * Knows which words each of a project's source files holds, leaving out those that git ignores.
 *
 * It stays in memory, and reads a file again only after a change, because starting a search for
 * every request would cost more than most requests do.
 */
export class WordIndex {
  readonly #root: string;
  readonly #isSource: (path: string) => boolean;
  /** Each file's words between spaces; `undefined` until it is read. */
  readonly #words = new Map<string, string | undefined>();
  /** The files that are too large to keep the words of, or could not be read. */
  readonly #unread = new Set<string>();
  readonly #rules = new Map<string, Ignore | undefined>();
  readonly #ignored = new Map<string, boolean>();

  constructor(root: string, isSource: (path: string) => boolean) {
    this.#root = root;
    this.#isSource = isSource;
  }

  /** Takes note of changes, those to `.gitignore` files among them. */
  update(changes: FileChanges): void {
    for (const [path, type] of changes) {
      this.#unread.delete(path);
      if (basename(path) === ".gitignore") {
        this.#rules.clear();
        this.#ignored.clear();
      } else if (type === DELETED) {
        this.#words.delete(path);
        this.#ignored.delete(path);
      } else if (this.#isSource(path) || embedsCode(path)) this.#words.set(path, undefined);
    }
  }

  /**
   * The files that hold every word of `text`, in path order.
   *
   * @param options.generated Also those that git ignores, unless they are hidden or installed.
   * @param options.embedded Also those whose code the server does not see.
   */
  async mentioning(
    text: string,
    signal?: AbortSignal,
    { generated = false, embedded = false } = {},
  ): Promise<string[]> {
    const wanted = [...wordsOf(text)].map((word) => ` ${word} `);
    if (wanted.length === 0) return [];
    const found: string[] = [];
    let pause = performance.now() + 10;
    for (const path of [...this.#words.keys()]) {
      const searched = !this.isIgnored(path) ||
        generated && !HIDDEN_OR_INSTALLED.test(path.slice(this.#root.length));
      if (!searched || !embedded && !this.#isSource(path)) continue;
      if (this.#words.get(path) === undefined) {
        if (performance.now() > pause) {
          await setImmediate();
          signal?.throwIfAborted();
          pause = performance.now() + 10;
        }
        if (!this.#words.has(path)) continue;
        const text = read(path);
        if (text === undefined) this.#unread.add(path);
        this.#words.set(path, ["", ...wordsOf(text ?? ""), ""].join(" "));
      }
      const words = this.#words.get(path)!;
      if (wanted.every((word) => words.includes(word))) found.push(path);
    }
    return found.sort();
  }

  /**
   * The files that may hold `name`, but that the server is not given: those with embedded code, and
   * those that are too large or cannot be read.
   */
  async outOfReach(name: string, signal?: AbortSignal): Promise<string[]> {
    const mentions = await this.mentioning(name, signal, { embedded: true });
    const paths = mentions.filter((path) => !this.#isSource(path));
    for (const path of [...this.#unread]) {
      if (this.isIgnored(path)) continue;
      const bytes = await readFile(path, { signal }).catch(() => undefined);
      if (bytes?.includes(name) ?? true) paths.push(path);
    }
    return paths.sort();
  }

  /** Whether a `.gitignore` in the project rules a file out. */
  isIgnored(path: string, isFolder = false): boolean {
    if (path.length <= this.#root.length) return false;
    let ignored = this.#ignored.get(path);
    if (ignored !== undefined) return ignored;
    ignored = this.isIgnored(dirname(path), true);
    // The nearest file that has a say decides.
    for (let at = dirname(path); !ignored; at = dirname(at)) {
      const name = relative(at, path).replaceAll(sep, "/") + (isFolder ? "/" : "");
      const verdict = this.#rulesOf(at)?.test(name);
      ignored = verdict?.ignored ?? false;
      if (verdict?.unignored || at.length <= this.#root.length) break;
    }
    this.#ignored.set(path, ignored);
    return ignored;
  }

  #rulesOf(folder: string): Ignore | undefined {
    if (!this.#rules.has(folder)) {
      const rules = read(join(folder, ".gitignore"));
      const options = { ignorecase: false, allowRelativePaths: true };
      this.#rules.set(folder, rules ? ignore(options).add(rules) : undefined);
    }
    return this.#rules.get(folder);
  }
}

/** A file's text: empty if it is missing, and `undefined` if it is too large or cannot be read. */
function read(path: string): string | undefined {
  try {
    const info = statSync(path, { throwIfNoEntry: false });
    if (!info?.isFile()) return "";
    return info.size <= MAX_FILE_BYTES ? decodeLeniently(readFileSync(path)) : undefined;
  } catch {
    return undefined;
  }
}
