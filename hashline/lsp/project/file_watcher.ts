import { createHash } from "node:crypto";
import {
  type FSWatcher,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  watch,
  writeFileSync,
} from "node:fs";
import { readdir } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import process from "node:process";
import { CHANGED, CREATED, DELETED, type FileChanges } from "../server/file_changes.ts";
import { within } from "../../../support/within.ts";
import { LspError } from "../errors.ts";

/** The most folders in a project, those of dependencies and caches aside. */
export const MAX_FOLDERS = 50_000;
/** Past this many events the kernel's queue may have overflowed, which is not reported. */
const MAX_EVENTS = 4096;
/** Writes this close together can leave the same timestamps. */
const CLOCK_TICK_MS = 20;
const MAX_DIGEST_BYTES = 4 * 2 ** 20;
const SKIPPED = /^(\.git|\.hg|\.svn|\.jj|\.cache|node_modules|__pycache__)$/;
/** Files that mark their folder as a cache (Cargo's `target`) or as a Python environment. */
const SKIP_MARKERS = /^(CACHEDIR\.TAG|pyvenv\.cfg|conda-meta)$/;
/**
 * Whether all watches share one ordered queue, as the {@linkcode Fence} needs. Windows has one for
 * each watch, macOS's events are delayed and merged, Deno's come out of order, and Bun drops some.
 */
const HAS_ORDERED_EVENTS = process.platform === "linux" && !("deno" in process.versions) &&
  !("bun" in process.versions);

interface FileState {
  stamp: string;
  recent: boolean;
  digest?: string;
}

interface Folder {
  files: Map<string, FileState>;
  folders: Set<string>;
  watcher?: FSWatcher;
}

/** A value that differs whenever the file or folder has changed; empty if it is missing. */
export function stampOf(path: string): string {
  return inspect(path).stamp;
}

/** A file's stamp and, if a write in this same tick could leave that as it is, its digest. */
function inspect(path: string, withDigest = false): FileState {
  try {
    const info = statSync(path);
    // Deno gives the time of a change in whole seconds.
    const recent = Math.abs(Date.now() - Math.max(info.ctimeMs, info.mtimeMs)) < CLOCK_TICK_MS;
    const digest = (recent || withDigest) && info.isFile() && info.size < MAX_DIGEST_BYTES
      ? createHash("sha1").update(readFileSync(path)).digest("base64")
      : undefined;
    return { stamp: `${info.ino} ${info.size} ${info.mtimeMs} ${info.ctimeMs}`, recent, digest };
  } catch {
    return { stamp: "", recent: false };
  }
}

/**
 * Tells which of a project's files changed since it was last asked.
 *
 * Events only say which folders to look at again, so asking costs nothing when nothing changed.
 * Where events may have been lost, every folder is looked at.
 */
export class FileWatcher {
  readonly #root: string;
  readonly #matters: (name: string) => boolean;
  readonly #maxFolders: number;
  readonly #folders = new Map<string, Folder>();
  #dirty = new Set<string>();
  #touched = new Set<string>();
  #events = 0;
  /** Whether events cannot be had or trusted. */
  #withoutEvents = !HAS_ORDERED_EVENTS;
  #closed = false;
  #failure: unknown;
  #rootIdentity = "";
  #fence: Fence | undefined;

  /** Follows the files below `root` whose names `matters` accepts. */
  constructor(root: string, matters: (name: string) => boolean, maxFolders = MAX_FOLDERS) {
    this.#root = root;
    this.#matters = matters;
    this.#maxFolders = maxFolders;
    try {
      if (!this.#withoutEvents) this.#fence = new Fence();
    } catch {
      this.#withoutEvents = true;
    }
  }

  /**
   * The changes since the last call, up to this moment. The first call reports every file as
   * created. Calls must not overlap.
   *
   * @param thorough Look at every file, for file systems that send no events.
   */
  async changes(thorough = false): Promise<FileChanges> {
    if (this.#failure) throw this.#failure;
    const root = statSync(this.#root, { throwIfNoEntry: false });
    const identity = `${root?.ino} ${root?.birthtimeMs}`;
    const delivered = this.#folders.size > 0 && !this.#withoutEvents && await this.#fence!.pass();
    const rewatch = identity !== this.#rootIdentity || this.#events > MAX_EVENTS;
    const everything = thorough || rewatch || !delivered;
    const [dirty, touched] = [this.#dirty, this.#touched];
    [this.#dirty, this.#touched] = [new Set(), new Set()];
    this.#events = 0;
    this.#rootIdentity = identity;

    const changes: FileChanges = new Map();
    const scan = async (path: string, deep: boolean, rewatch: boolean): Promise<void> => {
      const folder = this.#enter(path, rewatch);
      let entries = await readdir(path, { withFileTypes: true }).catch(() => []);
      if (path !== this.#root && entries.some(({ name }) => SKIP_MARKERS.test(name))) entries = [];
      const { files, folders } = folder;
      folder.files = new Map();
      folder.folders = new Set();
      for (const entry of entries) {
        if (entry.isDirectory()) {
          if (!SKIPPED.test(entry.name)) folder.folders.add(join(path, entry.name));
        } else if ((entry.isFile() || entry.isSymbolicLink()) && this.#matters(entry.name)) {
          const file = join(path, entry.name);
          const was = files.get(file);
          const now = inspect(file, was?.recent);
          folder.files.set(file, now);
          if (!was) changes.set(file, CREATED);
          else if (was.stamp !== now.stamp || was.recent && was.digest !== now.digest) {
            changes.set(file, CHANGED);
          }
        }
      }
      for (const file of files.keys()) if (!folder.files.has(file)) changes.set(file, DELETED);
      for (const child of folders) if (!folder.folders.has(child)) this.#forget(child, changes);
      await Promise.all([...folder.folders].map((child) => {
        // A folder that was deleted and made again needs a new watch.
        const fresh = rewatch || !folders.has(child) || touched.has(child);
        return fresh || deep ? scan(child, true, fresh) : undefined;
      }));
    };
    try {
      if (everything) await scan(this.#root, true, rewatch);
      else for (const path of dirty) if (this.#folders.has(path)) await scan(path, false, false);
    } catch (error) {
      // Half a scan must not pass for a whole one.
      this.#failure = error;
      this.close();
      throw error;
    }
    return changes;
  }

  /** Whether changes to this file are reported. */
  follows(path: string): boolean {
    return this.#folders.get(dirname(path))?.files.has(path) ?? false;
  }

  /** Releases the system's watches. */
  close(): void {
    this.#closed = true;
    this.#forget(this.#root, new Map());
    this.#fence?.close();
  }

  #enter(path: string, rewatch: boolean): Folder {
    if (this.#closed) throw new LspError("E_LSP_CRASHED", "The server was stopped. Try again.");
    if (this.#folders.size >= this.#maxFolders && !this.#folders.has(path)) {
      throw new LspError(
        "E_LSP_LIMIT",
        `The project at ${this.#root} has more than ${this.#maxFolders} folders. ` +
          "Start the session in one project's folder, or use grep.",
      );
    }
    const folder: Folder = this.#folders.get(path) ?? { files: new Map(), folders: new Set() };
    this.#folders.set(path, folder);
    if (!rewatch || this.#withoutEvents) return folder;
    folder.watcher?.close();
    try {
      folder.watcher = watch(
        path,
        { persistent: false },
        (kind, name) => this.#note(path, kind, name),
      )
        .on("error", () => this.#events = Infinity);
    } catch (error) {
      const { code = "" } = error as NodeJS.ErrnoException;
      // Anything but a vanished or private folder means that the system is out of watches.
      if (!["ENOENT", "ENOTDIR", "EACCES"].includes(code)) this.#withoutEvents = true;
    }
    return folder;
  }

  #note(folder: string, kind: string, name: string | null): void {
    if (!name) this.#events = Infinity;
    if (!name || ++this.#events > MAX_EVENTS) return;
    const path = join(folder, name);
    if (kind === "change" && !this.#matters(basename(path))) return;
    this.#dirty.add(dirname(path));
    this.#touched.add(path);
  }

  #forget(path: string, changes: FileChanges): void {
    const folder = this.#folders.get(path);
    if (!folder) return;
    this.#folders.delete(path);
    folder.watcher?.close();
    for (const file of folder.files.keys()) changes.set(file, DELETED);
    for (const child of folder.folders) this.#forget(child, changes);
  }
}

/** Events arrive in order: once that of a file of our own is here, so are all earlier ones. */
class Fence {
  readonly #folder = mkdtempSync(join(tmpdir(), "handtools-watch-"));
  readonly #watcher: FSWatcher;
  #count = 0;
  #arrived = () => {};

  constructor() {
    try {
      writeFileSync(join(this.#folder, "0"), "");
      this.#watcher = watch(this.#folder, { persistent: false }, (_, name) => {
        if (name === String(this.#count)) this.#arrived();
      }).on("error", () => {});
    } catch (error) {
      rmSync(this.#folder, { recursive: true, force: true });
      throw error;
    }
  }

  /** Whether every event up to now has been delivered. */
  async pass(): Promise<boolean> {
    const arrived = new Promise<boolean>((resolve) => this.#arrived = () => resolve(true));
    try {
      renameSync(
        join(this.#folder, String(this.#count)),
        join(this.#folder, String(++this.#count)),
      );
    } catch {
      return false;
    }
    return await within(250, arrived) ?? false;
  }

  close(): void {
    this.#watcher.close();
    rmSync(this.#folder, { recursive: true, force: true });
  }
}
