import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { KeyedQueue } from "../../../support/keyed_queue.ts";
import { CHANGED, CREATED, DELETED, type FileChanges } from "../server/file_changes.ts";
import type { Server } from "../server/server.ts";
import { languageId, type ServedLanguage } from "./catalog.ts";
import { FileWatcher, stampOf } from "./file_watcher.ts";
import { readLeniently } from "./read_text.ts";
import { embedsCode, WordIndex } from "./word_index.ts";

/** After more changes than this, as on a switch of branch, a restart is surer and no slower. */
const MAX_OPENED_CHANGES = 200;
/** Not watched file by file. Installing or removing a package changes the folder itself. */
const DEPENDENCIES = /^(node_modules|@types|site-packages|dist-packages)$/;

/** A project's files on disk: finds what has changed, and keeps a server's view of them current. */
export class ProjectFiles {
  readonly words: WordIndex;
  /** Grows whenever {@linkcode poll} finds a change. */
  epoch = 0;
  readonly #root: string;
  readonly #language: ServedLanguage;
  readonly #watcher: FileWatcher;
  readonly #polls = new KeyedQueue();
  /** Stamps of what the watcher does not follow: dependency folders, and open files elsewhere. */
  readonly #stamps = new Map<string, string>();
  #unsent: FileChanges = new Map();

  constructor(root: string, language: ServedLanguage) {
    this.#root = root;
    this.#language = language;
    const isSource = (path: string) => languageId(language, path) !== undefined;
    const matters = (name: string) =>
      isSource(name) || embedsCode(name) || name === ".gitignore" ||
      language.rootMarkers.includes(name) ||
      Boolean(language.data?.test(name) || language.configuration?.test(name));
    this.words = new WordIndex(root, isSource);
    this.#watcher = new FileWatcher(root, matters);
  }

  /**
   * Looks for changes on disk, and keeps them for {@linkcode tell}.
   *
   * @param thorough Looks at every file, instead of trusting the system's events.
   * @param known Changes that the caller has made itself.
   */
  poll(thorough = false, known: FileChanges = new Map()): Promise<FileChanges> {
    return this.#polls.run([this.#root], async () => {
      const changes = new Map([...known, ...await this.#watcher.changes(thorough)]);
      const watched = [...changes]
        .filter(([path, type]) => type === DELETED || this.#watcher.follows(path));
      this.words.update(new Map(watched));
      for (const [path, stamp] of this.#stamps) {
        const now = stampOf(path);
        if (now !== stamp) changes.set(path, now ? CHANGED : DELETED);
        this.#stamps.set(path, now);
      }
      if (changes.size > 0) this.epoch++;
      for (const [path, type] of changes) {
        // To a server that has not heard of a file, it is still new, however often it has changed.
        const stillNew = type === CHANGED && this.#unsent.get(path) === CREATED;
        if (!stillNew) this.#unsent.set(path, type);
      }
      return changes;
    });
  }

  /** Tells a server of the changes found so far. Returns `false` if it needs a restart instead. */
  async tell({ documents, launch }: Server): Promise<boolean> {
    const changes = this.#unsent;
    if (changes.size === 0) return true;
    this.#unsent = new Map();
    const paths = [...changes.keys()];
    const reconfigured = paths.map((path) => basename(path))
      .some((name) => DEPENDENCIES.test(name) || this.#language.configuration?.test(name));
    const open = paths.filter((path) => documents.get(path));
    // A server may take its time over a notice about a file, but not over its text.
    const toOpen = launch.followsDisk ? [] : paths.filter((path) => {
      return !documents.get(path) && documents.accepts(path) && !this.words.isIgnored(path);
    });
    if (reconfigured || toOpen.length > MAX_OPENED_CHANGES) return false;
    documents.changeOnDisk(changes, await readLeniently([...open, ...toOpen]));
    return true;
  }

  /** Forgets what the last server knew, as a new one reads everything afresh. */
  reset(): void {
    this.#unsent = new Map();
    this.#stamps.clear();
    for (const name of this.#language.packages ?? []) this.#follow(join(this.#root, name));
  }

  /** Follows a folder that a server wants watched, if packages are installed in it. */
  followPackages(folder: string): void {
    if (DEPENDENCIES.test(basename(folder)) && existsSync(folder)) this.#follow(folder);
  }

  /** Opens those of these files that are not open yet and can be read. Returns how many. */
  async open({ documents }: Server, paths: Iterable<string>): Promise<number> {
    const closed = [...paths].filter((path) => !documents.get(path) && documents.accepts(path));
    for (const path of closed) if (!this.#watcher.follows(path)) this.#follow(path);
    let opened = 0;
    for (const [path, text] of await readLeniently(closed)) {
      if (text === undefined) continue;
      documents.open(path, text);
      opened++;
    }
    return opened;
  }

  /** Releases the system's watches. */
  close(): void {
    this.#watcher.close();
  }

  #follow(path: string): void {
    if (!this.#stamps.has(path)) this.#stamps.set(path, stampOf(path));
  }
}
