import { readFileSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { LRUCache } from "lru-cache";
import { Content, digest } from "../text/content.ts";
import { Document } from "../text/document.ts";

/** Recently used file contents, within a byte budget that any number of stores can share. */
export class TextCache {
  readonly #documents: LRUCache<string, Document>;

  /** Creates a cache that holds at most `maxBytes`, 128 MiB by default. */
  constructor(maxBytes: number = 128 * 2 ** 20) {
    this.#documents = new LRUCache({
      maxSize: maxBytes,
      sizeCalculation: ({ text, lines }) => 2 * text.length + 4 * lines.count + 1024,
    });
  }

  /** The document kept under a key. */
  get(key: string): Document | undefined {
    return this.#documents.get(key);
  }

  /** Keeps a document, dropping the least recently used ones to make room. */
  set(key: string, document: Document): void {
    this.#documents.set(key, document);
  }
}

/** Unsaved text past this size is saved at once. */
const URGENT_CHARACTERS = 32 * 2 ** 20;

/**
 * The text that each file's anchors refer to, needed to carry them over an outside change.
 *
 * Copies on disk are written after the call that made them and checked against their hash when
 * read. Losing one is safe: the file's anchors still work while it is unchanged, and are retired
 * when it changes.
 */
export class Texts {
  readonly #cache: TextCache;
  readonly #directory: string | undefined;
  readonly #owner = crypto.randomUUID();
  readonly #unsaved = new Map<string, Content>();

  constructor(cache: TextCache, directory: string | undefined) {
    this.#cache = cache;
    this.#directory = directory;
  }

  /** Whether so much is unsaved that it should not wait. */
  get urgent(): boolean {
    let characters = 0;
    for (const content of this.#unsaved.values()) characters += content.lines.text.length;
    return characters > URGENT_CHARACTERS;
  }

  /** The version of a file that was kept last, if it is still in memory. */
  latest(path: string): Document | undefined {
    return this.#cache.get(this.#owner + path);
  }

  /** Keeps a version of a file in place of the one before. */
  keep(document: Document): void {
    const { path, content } = document;
    if (this.#directory && this.latest(path)?.content.hash !== content.hash) {
      this.#unsaved.set(path, content);
    }
    this.#cache.set(this.#owner + path, document);
  }

  /** Keeps an earlier version of a file beside the latest, in memory only. */
  keepEarlier(file: Document, content: Content): void {
    this.#cache.set(this.#owner + content.hash + file.path, new Document(file, "", content));
  }

  /** A version that {@linkcode keepEarlier} was given, if it is still in memory. */
  earlier(path: string, hash: string): Document | undefined {
    return hash ? this.#cache.get(this.#owner + hash + path) : undefined;
  }

  /** The content of a file that has this hash, if it is still to be had. */
  find(path: string, hash: string): Content | undefined {
    const matching = (content?: Content) => content?.hash === hash ? content : undefined;
    return matching(this.latest(path)?.content) ?? matching(this.#unsaved.get(path)) ??
      matching(this.#load(path));
  }

  /** Writes the unsaved copies, and counts their characters. */
  async save(): Promise<number> {
    let characters = 0;
    for (const [path, content] of [...this.#unsaved]) {
      try {
        await mkdir(this.#directory!, { recursive: true, mode: 0o700 });
        await writeFile(join(this.#directory!, digest(path)), content.raw, { mode: 0o600 });
        characters += content.lines.text.length;
      } catch {
        // The copy is optional.
      }
      if (this.#unsaved.get(path) === content) this.#unsaved.delete(path);
    }
    return characters;
  }

  #load(path: string): Content | undefined {
    if (!this.#directory) return undefined;
    try {
      return Content.decode(readFileSync(join(this.#directory, digest(path))));
    } catch {
      return undefined;
    }
  }
}
