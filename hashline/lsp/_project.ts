import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import type { Spawn } from "../../support/spawn.ts";
import { type Language, languageId, type Launch } from "./_catalog.ts";
import { readLeniently } from "./_documents.ts";
import { type FileChanges, FileWatcher, stampOf } from "./_file_watcher.ts";
import { Server } from "./_server.ts";
import { abortable } from "./_waiting.ts";
import { WordIndex } from "./_word_index.ts";
import { isLspError, LspError } from "./errors.ts";
import type { LspSettings } from "./settings.ts";

/** A server that stops this often within the window is not started again until it has passed. */
const MAX_CRASHES = 3;
const CRASH_WINDOW_MS = 300_000;
/** After more changes than this, as on a switch of branch, a restart is surer and no slower. */
const MAX_OPENED_CHANGES = 200;
/** Files kept open between requests. A server that pushes diagnostics works on every one. */
const MAX_OPEN = { pulling: 2000, pushing: 50 };
/** Not watched file by file. Installing or removing a package changes the folder itself. */
const DEPENDENCIES = /^(node_modules|@types|site-packages|dist-packages)$/;

/** What a project needs from its owner. */
export interface ProjectOptions {
  language: Language;
  root: string;
  spawn: Spawn;
  launches(): Launch[];
  settings(): LspSettings;
  onIdle(): void;
}

/** Sole use of a server that knows of every change made so far. */
export interface Turn {
  project: Project;
  server: Server;
  /** Aborts on cancellation and when time is up. */
  signal: AbortSignal;
  /** The {@linkcode Project.epoch} that the server has been brought up to. */
  epoch: number;
}

/** How to take a turn. */
export interface TurnOptions {
  signal?: AbortSignal;
  /** Looks at every file for changes, instead of trusting the system's events. */
  thorough?: boolean;
  /** Gives way to any other turn, by stopping and starting again after it. */
  background?: boolean;
}

/** One language's files under one root, and the server for them: its start, restarts and end. */
export class Project {
  readonly root: string;
  readonly language: Language;
  readonly words: WordIndex;
  /** Grows whenever {@linkcode poll} finds a change. */
  epoch = 0;
  readonly #options: ProjectOptions;
  readonly #watcher: FileWatcher;
  readonly #closing = new AbortController();
  readonly #background = new Set<AbortController>();
  /** Stamps of what the watcher does not follow: dependency folders, and open files elsewhere. */
  readonly #stamps = new Map<string, string>();
  #unsent: FileChanges = new Map();
  #server: Server | undefined;
  #starting: Promise<Server> | undefined;
  #crashes: { time: number; error: LspError }[] = [];
  #turns: Promise<unknown> = Promise.resolve();
  #polls: Promise<unknown> = Promise.resolve();
  #users = 0;
  #idleTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(options: ProjectOptions) {
    const { root, language } = this.#options = options;
    this.root = root;
    this.language = language;
    const isSource = (path: string) => languageId(language, path) !== undefined;
    this.words = new WordIndex(root, isSource);
    this.#watcher = new FileWatcher(
      root,
      (name) =>
        isSource(name) || name === ".gitignore" || language.rootMarkers.includes(name) ||
        Boolean(language.data?.test(name) || language.configuration?.test(name)),
    );
  }

  /** The server, while it runs. */
  get server(): Server | undefined {
    return this.#server?.connection.alive ? this.#server : undefined;
  }

  /** Whether it has been stopped for good. */
  get closed(): boolean {
    return this.#closing.signal.aborted;
  }

  /** Whether a turn is under way or waiting. */
  get inUse(): boolean {
    return this.#users > 0;
  }

  /** Runs `work` with the server, starting it if need be, and once more if it dies meanwhile. */
  async use<T>(options: TurnOptions, work: (turn: Turn) => Promise<T>): Promise<T> {
    const { lspTimeoutMs } = this.#options.settings();
    const turn = new AbortController();
    const sources = [this.#closing.signal, ...options.signal ? [options.signal] : []];
    const relay = () => turn.abort(sources.find((source) => source.aborted)!.reason);
    for (const source of sources) source.throwIfAborted();
    for (const source of sources) source.addEventListener("abort", relay);
    let holding = false;
    const timer = setTimeout(() => turn.abort(this.#timeOut(lspTimeoutMs, holding)), lspTimeoutMs);
    if (options.background) this.#background.add(turn);
    else for (const other of this.#background) other.abort(GIVE_WAY);
    this.#users++;
    clearTimeout(this.#idleTimer);

    const previous = this.#turns;
    const result = abortable(previous, turn.signal).then(() => {
      holding = true;
      return this.#attempt(turn.signal, options.thorough, work);
    });
    this.#turns = Promise.allSettled([previous, result]).then(() => {});
    try {
      return await result;
    } catch (error) {
      if (error !== GIVE_WAY) throw error;
    } finally {
      clearTimeout(timer);
      for (const source of sources) source.removeEventListener("abort", relay);
      this.#background.delete(turn);
      if (--this.#users === 0 && !this.closed) {
        this.#idleTimer = setTimeout(this.#options.onIdle, this.#options.settings().lspIdleMs);
      }
    }
    return await this.use(options, work);
  }

  /** Looks for changes on disk. The server hears of them at the start of the next turn. */
  poll(thorough = false, known: FileChanges = new Map()): Promise<FileChanges> {
    const poll = this.#polls.then(async () => {
      const changes = new Map([...known, ...await this.#watcher.changes(thorough)]);
      this.words.update(
        new Map([...changes].filter(([path, type]) => {
          return type === 3 || this.#watcher.follows(path);
        })),
      );
      for (const [path, stamp] of this.#stamps) {
        const now = stampOf(path);
        if (now !== stamp) changes.set(path, now ? 2 : 3);
        this.#stamps.set(path, now);
      }
      if (changes.size > 0) this.epoch++;
      for (const [path, type] of changes) {
        this.#unsent.set(path, type === 2 && this.#unsent.get(path) === 1 ? 1 : type);
      }
      return changes;
    });
    this.#polls = poll.catch(() => {});
    return poll;
  }

  /** Opens those of these files that are not open yet and can be read. Returns how many. */
  async open({ documents }: Server, paths: Iterable<string>): Promise<number> {
    const closed = [...paths].filter((path) => !documents.get(path) && documents.accepts(path));
    for (const path of closed) if (!this.#watcher.follows(path)) this.#follow(path);
    let opened = 0;
    for (const [path, text] of await readTexts(closed)) {
      if (text === undefined) continue;
      documents.open(path, text);
      opened++;
    }
    return opened;
  }

  /** Stops the server and the watches for good. */
  async close(): Promise<void> {
    this.#closing.abort(
      new LspError("E_LSP_CRASHED", `The ${this.language.name} server was stopped. Try again.`),
    );
    clearTimeout(this.#idleTimer);
    this.#watcher.close();
    await this.#server?.connection.stop();
    await this.#starting?.catch(() => {});
  }

  async #attempt<T>(
    signal: AbortSignal,
    thorough: boolean | undefined,
    work: (turn: Turn) => Promise<T>,
  ): Promise<T> {
    for (let retried = false;; retried = true) {
      await abortable(this.poll(thorough), signal);
      if (this.#starting) await abortable(this.#starting, signal);
      const { epoch } = this;
      const server = await this.#synchronize(signal);
      try {
        return await work({ project: this, server, signal, epoch });
      } catch (error) {
        if (signal.aborted || !isLspError(error, "E_LSP_CRASHED")) throw error;
        if (retried) throw crashed(error.message);
      } finally {
        const limit = server.diagnostics.pulls ? MAX_OPEN.pulling : MAX_OPEN.pushing;
        for (const path of server.documents.paths().slice(0, -limit)) server.documents.close(path);
      }
    }
  }

  /** Returns a running server that has been told of every change found so far. */
  async #synchronize(signal: AbortSignal): Promise<Server> {
    const changes = this.#unsent;
    this.#unsent = new Map();
    const server = this.#server;
    if (server?.connection.alive) {
      if (changes.size === 0) return server;
      const { documents, launch } = server;
      // A server may take its time over a notice about a file, but not over its text.
      const opened = [...changes.keys()].filter((path) =>
        !documents.get(path) && !launch.followsDisk && documents.accepts(path) &&
        !this.words.isIgnored(path)
      );
      const reconfigured = [...changes.keys()].map((path) => basename(path))
        .some((name) => DEPENDENCIES.test(name) || this.language.configuration?.test(name));
      if (!reconfigured && opened.length <= MAX_OPENED_CHANGES) {
        const open = [...changes.keys()].filter((path) => documents.get(path));
        documents.changeOnDisk(changes, await readTexts([...open, ...opened]));
        return server;
      }
    }
    this.#starting = this.#restart().finally(() => this.#starting = undefined);
    return await abortable(this.#starting, signal);
  }

  async #restart(): Promise<Server> {
    const old = this.#server;
    this.#server = undefined;
    if (old?.connection.alive) await old.connection.stop();
    else if (old) this.#crashes.push({ time: Date.now(), error: await old.connection.closed });
    this.#crashes = this.#crashes.filter(({ time }) => Date.now() - time < CRASH_WINDOW_MS);
    if (this.#crashes.length >= MAX_CRASHES) {
      throw crashed(
        `${this.#crashes.at(-1)!.error.message} It has stopped ${MAX_CRASHES} times, ` +
          `and stays off for ${CRASH_WINDOW_MS / 60_000} minutes.`,
      );
    }
    this.#stamps.clear();
    for (const name of this.language.packages ?? []) this.#follow(join(this.root, name));
    let failure: LspError | undefined;
    for (const launch of this.#options.launches()) {
      this.#closing.signal.throwIfAborted();
      const server = this.#server = new Server(
        launch,
        this.language,
        this.root,
        this.#options.spawn,
      );
      server.onWatch = (folder) => {
        if (DEPENDENCIES.test(basename(folder)) && existsSync(folder)) this.#follow(folder);
      };
      try {
        await server.initialize();
        return server;
      } catch (error) {
        this.#server = undefined;
        await server.connection.stop();
        if (!(error instanceof LspError)) throw error;
        failure ??= error;
      }
    }
    if (!failure) throw noServer(this.language);
    this.#crashes.push({ time: Date.now(), error: failure });
    const remedy = /permission denied|not permitted|read-only file/i.test(failure.message)
      ? "It must be able to write, which the sandbox may forbid. Use grep and edit."
      : `If it is not properly installed: ${this.language.install}.`;
    throw new LspError("E_LSP_CRASHED", `${failure.message} ${remedy}`);
  }

  #follow(path: string): void {
    if (!this.#stamps.has(path)) this.#stamps.set(path, stampOf(path));
  }

  /** A server that is silent for so long has hung, unless it says that it is still loading. */
  #timeOut(milliseconds: number, holding: boolean): LspError {
    const server = this.server;
    const silent = server && performance.now() - server.connection.lastHeard > milliseconds / 2;
    const hung = holding && silent && (this.#starting || !server.progress.busy);
    if (hung) server.connection.kill("stopped answering");
    const name = server?.launch.name ?? `The ${this.language.name} server`;
    return new LspError(
      "E_LSP_TIMEOUT",
      hung
        ? `${name} gave no answer in ${milliseconds / 1000} s, and was stopped. ` +
          "Try again, or use grep; the lspTimeoutMs setting allows longer."
        : `${name} is still at work on the project after ${milliseconds / 1000} s. ` +
          "Try again later, or use grep.",
    );
  }
}

const GIVE_WAY = new Error("Another request came first.");

/** The error for a language whose server is not installed. */
export function noServer({ name, install }: Language): LspError {
  return new LspError("E_LSP_NO_SERVER", `No ${name} language server is installed. ${install}.`);
}

function crashed(cause: string): LspError {
  return new LspError("E_LSP_CRASHED", `${cause} Use grep and edit meanwhile.`);
}

async function readTexts(paths: readonly string[]): Promise<Map<string, string | undefined>> {
  const texts = new Map<string, string | undefined>();
  // In batches, to stay clear of the limit on open files.
  for (let start = 0; start < paths.length; start += 64) {
    const batch = paths.slice(start, start + 64);
    (await Promise.all(batch.map(readLeniently))).forEach((text, i) => texts.set(batch[i]!, text));
  }
  return texts;
}
