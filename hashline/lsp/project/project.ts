import { abortable } from "../../../support/abortable.ts";
import { KeyedQueue } from "../../../support/keyed_queue.ts";
import { isLspError, LspError } from "../errors.ts";
import type { Server } from "../server/server.ts";
import type { LspSettings } from "../settings.ts";
import type { ServedLanguage } from "./catalog.ts";
import { ProjectFiles } from "./project_files.ts";
import { crashed, type ServerSetup, Supervisor } from "./supervisor.ts";

/** Files kept open between requests. A server that pushes diagnostics works on every one. */
const MAX_OPEN = { pulling: 2000, pushing: 50 };
/** Why a background turn is stopped, to be taken again later. */
const GIVE_WAY = new Error("Another request came first.");

/** What a project needs from its owner. */
export interface ProjectOptions extends ServerSetup {
  settings(): LspSettings;
  onIdle(): void;
}

/** Sole use of a server that knows of every change made so far. */
export interface Turn {
  project: Project;
  server: Server;
  /** Aborts on cancellation and when time is up. */
  signal: AbortSignal;
  /** The {@linkcode ProjectFiles.epoch} that the server has been brought up to. */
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

/** One language's files under one root. It hands their server to one caller at a time. */
export class Project {
  readonly root: string;
  readonly language: ServedLanguage;
  readonly files: ProjectFiles;
  readonly #options: ProjectOptions;
  readonly #supervisor: Supervisor;
  readonly #closing = new AbortController();
  readonly #turns = new KeyedQueue();
  readonly #background = new Set<AbortController>();
  #users = 0;
  #idleTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(options: ProjectOptions) {
    this.#options = options;
    this.root = options.root;
    this.language = options.language;
    this.files = new ProjectFiles(this.root, this.language);
    const onWatch = (folder: string) => this.files.followPackages(folder);
    this.#supervisor = new Supervisor(options, this.#closing.signal, onWatch);
  }

  /** The server, while it runs. */
  get server(): Server | undefined {
    return this.#supervisor.server;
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
    let hasServer = false;
    const timeOut = () => turn.abort(this.#supervisor.timeOut(lspTimeoutMs, hasServer));
    const timer = setTimeout(timeOut, lspTimeoutMs);
    if (options.background) this.#background.add(turn);
    else for (const other of this.#background) other.abort(GIVE_WAY);
    this.#users++;
    clearTimeout(this.#idleTimer);

    try {
      return await this.#turns.run([this.root], () => {
        hasServer = true;
        return this.#attempt(turn.signal, options.thorough, work);
      }, turn.signal);
    } catch (error) {
      if (error !== GIVE_WAY) throw error;
    } finally {
      clearTimeout(timer);
      for (const source of sources) source.removeEventListener("abort", relay);
      this.#background.delete(turn);
      this.#users--;
      if (!this.inUse && !this.closed) {
        this.#idleTimer = setTimeout(this.#options.onIdle, this.#options.settings().lspIdleMs);
      }
    }
    return await this.use(options, work);
  }

  /** Stops the server and the watches for good. */
  async close(): Promise<void> {
    this.#closing.abort(
      new LspError("E_LSP_CRASHED", `The ${this.language.name} server was stopped. Try again.`),
    );
    clearTimeout(this.#idleTimer);
    this.files.close();
    await this.#supervisor.stop();
  }

  async #attempt<T>(
    signal: AbortSignal,
    thorough: boolean | undefined,
    work: (turn: Turn) => Promise<T>,
  ): Promise<T> {
    for (let retried = false;; retried = true) {
      await abortable(this.files.poll(thorough), signal);
      if (this.#supervisor.starting) await abortable(this.#supervisor.starting, signal);
      const { epoch } = this.files;
      const server = await this.#currentServer(signal);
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
  async #currentServer(signal: AbortSignal): Promise<Server> {
    const { server } = this;
    if (server && await this.files.tell(server)) return server;
    this.files.reset();
    return await abortable(this.#supervisor.restart(), signal);
  }
}
