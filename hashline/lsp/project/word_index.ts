import { readFileSync, statSync } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import { setImmediate } from "node:timers/promises";
import ignore, { type Ignore } from "ignore";
import { DELETED, type FileChanges } from "../server/file_changes.ts";

/** Larger files are generated, and tsserver declines them too. */
const MAX_FILE_BYTES = 4 * 2 ** 20;
const WORD = /[\p{ID_Continue}$]+/gu;
const HIDDEN_OR_INSTALLED = /[\\/](\.|(site|dist)-packages[\\/]|__pypackages__[\\/])/;
const ASCII_WORD = /[\w$]+/g;

/** The distinct runs of identifier characters in a text. */
export function wordsOf(text: string): Set<string> {
  // deno-lint-ignore no-control-regex
  return new Set(text.match(/[^\x00-\x7f]/.test(text) ? WORD : ASCII_WORD));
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
  readonly #rules = new Map<string, Ignore | undefined>();
  readonly #ignored = new Map<string, boolean>();

  constructor(root: string, isSource: (path: string) => boolean) {
    this.#root = root;
    this.#isSource = isSource;
  }

  /** Takes note of changes, those to `.gitignore` files among them. */
  update(changes: FileChanges): void {
    for (const [path, type] of changes) {
      if (basename(path) === ".gitignore") {
        this.#rules.clear();
        this.#ignored.clear();
      } else if (type === DELETED) {
        this.#words.delete(path);
        this.#ignored.delete(path);
      } else if (this.#isSource(path)) this.#words.set(path, undefined);
    }
  }

  /**
   * The files that hold every word of `text`, in path order.
   *
   * @param options.generated Also those that git ignores, unless they are hidden or installed.
   */
  async mentioning(
    text: string,
    signal?: AbortSignal,
    { generated = false } = {},
  ): Promise<string[]> {
    const wanted = [...wordsOf(text)].map((word) => ` ${word} `);
    if (wanted.length === 0) return [];
    const found: string[] = [];
    let pause = performance.now() + 10;
    for (const path of [...this.#words.keys()]) {
      const searched = !this.isIgnored(path) ||
        generated && !HIDDEN_OR_INSTALLED.test(path.slice(this.#root.length));
      if (!searched) continue;
      if (this.#words.get(path) === undefined) {
        if (performance.now() > pause) {
          await setImmediate();
          signal?.throwIfAborted();
          pause = performance.now() + 10;
        }
        if (!this.#words.has(path)) continue;
        this.#words.set(path, ["", ...wordsOf(read(path)), ""].join(" "));
      }
      const words = this.#words.get(path)!;
      if (wanted.every((word) => words.includes(word))) found.push(path);
    }
    return found.sort();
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

function read(path: string): string {
  try {
    const info = statSync(path, { throwIfNoEntry: false });
    return info?.isFile() && info.size <= MAX_FILE_BYTES ? readFileSync(path, "utf8") : "";
  } catch {
    return "";
  }
}
