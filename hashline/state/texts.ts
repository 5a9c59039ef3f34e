import { existsSync } from "node:fs";
import { LRUCache } from "lru-cache";
import type { Content } from "../text/content.ts";
import { Document } from "../text/document.ts";
import { type Copies, findDeleted } from "./copies.ts";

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

  /** Drops a document. */
  delete(key: string): void {
    this.#documents.delete(key);
  }
}

/** Unsaved text past this size is saved at once. */
const URGENT_CHARACTERS = 32 * 2 ** 20;

/**
 * The text that each file's anchors refer to, needed to carry them over an outside change.
 *
 * Copies on disk are written after the call that made them and checked against their hash when
 * read. Losing one is safe: the file's anchors still work while it is unchanged, and are retired
 * when it changes. A copy goes when its file does; undo steps hold their own text.
 */
export class Texts {
  readonly #cache: TextCache;
  readonly #copies: Copies | undefined;
  readonly #owner = crypto.randomUUID();
  readonly #unsaved = new Map<string, Content>();
  /** Files with a copy that were seen on this machine's disk. A host's files may be elsewhere. */
  readonly #local = new Set<string>();
  /** The paths in the list on disk, once that is read. */
  #listed: Set<string> | undefined;

  constructor(cache: TextCache, copies: Copies | undefined) {
    this.#cache = cache;
    this.#copies = copies;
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
    if (this.latest(path)?.content.hash !== content.hash) this.#saveLater(path, content);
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
      matching(this.#copies?.read(path));
  }

  /** Keeps the content that has this hash under another path. */
  move(from: string, to: string, hash: string): void {
    const content = this.find(from, hash);
    this.forget(from);
    this.forget(to);
    if (!content) return;
    this.#saveLater(to, content);
    this.#cache.set(
      this.#owner + to,
      new Document({ path: to, displayPath: to }, undefined, content),
    );
  }

  /** Drops all that is kept of a file's text. */
  forget(path: string): void {
    this.#cache.delete(this.#owner + path);
    this.#unsaved.delete(path);
    this.#local.delete(path);
    this.#copies?.remove(path);
  }

  /** Takes on the copies that format 1 made of these files, which it did not list. */
  adopt(paths: readonly string[]): void {
    for (const path of paths) if (this.#copies?.has(path)) this.#local.add(path);
  }

  /** Writes the unsaved copies, and counts their characters. */
  async save(): Promise<number> {
    const copies = this.#copies;
    if (!copies) return 0;
    await this.#listLocalFiles(copies);
    let characters = 0;
    for (const [path, content] of [...this.#unsaved]) {
      await copies.write(path, content);
      characters += content.lines.text.length;
      if (this.#unsaved.get(path) === content) this.#unsaved.delete(path);
      // The file was deleted while its copy was being written.
      else if (!this.#unsaved.has(path)) copies.remove(path);
    }
    return characters;
  }

  /** Forgets the files that have been deleted, and counts the files that it looked for. */
  async forgetDeleted(): Promise<number> {
    const paths = [...this.#local];
    // A call may have made the file again while the others were looked for.
    for (const path of await findDeleted(paths)) if (!existsSync(path)) this.forget(path);
    return paths.length;
  }

  #saveLater(path: string, content: Content): void {
    if (!this.#copies) return;
    this.#unsaved.set(path, content);
    if (!this.#local.has(path) && existsSync(path)) this.#local.add(path);
  }

  async #listLocalFiles(copies: Copies): Promise<void> {
    if (!this.#listed) {
      this.#listed = await copies.listed();
      for (const path of this.#listed) this.#local.add(path);
    }
    const listed = this.#listed;
    const unlisted = [...this.#local].filter((path) => !listed.has(path));
    try {
      await copies.list(unlisted);
      for (const path of unlisted) listed.add(path);
    } catch {
      // The disk may be full. The next save tries again.
    }
  }
}
