import type { Spawn } from "../../../support/spawn.ts";
import { LspError } from "../errors.ts";
import type { Launch } from "../server/launch.ts";
import { Server } from "../server/server.ts";
import { languageId, type ServedLanguage } from "./catalog.ts";

/** A server that stops this often within the window is not started again until it has passed. */
const MAX_CRASHES = 3;
const CRASH_WINDOW_MS = 300_000;

/** What is needed to start a project's server. */
export interface ServerSetup {
  language: ServedLanguage;
  root: string;
  spawn: Spawn;
  /** The servers that are installed now, best first. */
  launches(): Launch[];
}

/** Starts, restarts and ends one project's server, and gives up on one that keeps crashing. */
export class Supervisor {
  /** The start that is under way, if any. */
  starting: Promise<Server> | undefined;
  readonly #setup: ServerSetup;
  readonly #closing: AbortSignal;
  readonly #onWatch: (folder: string) => void;
  #server: Server | undefined;
  #crashes: { time: number; error: LspError }[] = [];

  /**
   * @param closing Once it aborts, no server is started.
   * @param onWatch Told of each folder that a server wants watched.
   */
  constructor(setup: ServerSetup, closing: AbortSignal, onWatch: (folder: string) => void) {
    this.#setup = setup;
    this.#closing = closing;
    this.#onWatch = onWatch;
  }

  /** The server, while it runs. */
  get server(): Server | undefined {
    return this.#server?.connection.alive ? this.#server : undefined;
  }

  /** Ends the server, if there is one, and starts the best that will start. */
  restart(): Promise<Server> {
    this.starting = this.#retire().then(() => this.#start())
      .finally(() => this.starting = undefined);
    return this.starting;
  }

  /** Ends the server, and waits for a start that is under way to fail. */
  async stop(): Promise<void> {
    await this.#server?.connection.stop();
    await this.starting?.catch(() => {});
  }

  /**
   * The error for a turn whose time is up. A server that was silent for half of that time has hung
   * and is ended, unless it says that it is still loading.
   *
   * @param hadServer Whether the turn had the server, rather than waiting for it.
   */
  timeOut(milliseconds: number, hadServer: boolean): LspError {
    const { server } = this;
    const name = server?.launch.name ?? `The ${this.#setup.language.name} server`;
    const silent = server && performance.now() - server.connection.lastHeard > milliseconds / 2;
    if (hadServer && silent && (this.starting || !server.progress.busy)) {
      server.connection.kill("stopped answering");
      return new LspError(
        "E_LSP_TIMEOUT",
        `${name} gave no answer in ${milliseconds / 1000} s, and was stopped. ` +
          "Try again, or use grep; the lspTimeoutMs setting allows longer.",
      );
    }
    return new LspError(
      "E_LSP_TIMEOUT",
      `${name} is still at work on the project after ${milliseconds / 1000} s. ` +
        "Try again later, or use grep.",
    );
  }

  /** Ends the last server, or counts its crash if it has ended by itself. */
  async #retire(): Promise<void> {
    const old = this.#server;
    this.#server = undefined;
    if (old?.connection.alive) await old.connection.stop();
    else if (old) this.#crashes.push({ time: Date.now(), error: await old.connection.closed });
    this.#crashes = this.#crashes.filter(({ time }) => Date.now() - time < CRASH_WINDOW_MS);
    if (this.#crashes.length < MAX_CRASHES) return;
    throw crashed(
      `${this.#crashes.at(-1)!.error.message} It has stopped ${MAX_CRASHES} times, ` +
        `and stays off for ${CRASH_WINDOW_MS / 60_000} minutes.`,
    );
  }

  async #start(): Promise<Server> {
    const { language, root, spawn, launches } = this.#setup;
    let failure: LspError | undefined;
    for (const launch of launches()) {
      this.#closing.throwIfAborted();
      const server = new Server(launch, (path) => languageId(language, path), root, spawn);
      server.offers.onWatch = this.#onWatch;
      this.#server = server;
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
    if (!failure) throw noServer(language);
    this.#crashes.push({ time: Date.now(), error: failure });
    const remedy = /permission denied|not permitted|read-only file/i.test(failure.message)
      ? "It must be able to write, which the sandbox may forbid. Use grep and edit."
      : `If it is not properly installed: ${language.install}.`;
    throw new LspError("E_LSP_CRASHED", `${failure.message} ${remedy}`);
  }
}

/** The error for a language whose server is not installed. */
export function noServer({ name, install }: ServedLanguage): LspError {
  return new LspError("E_LSP_NO_SERVER", `No ${name} language server is installed. ${install}.`);
}

/** The error for a server that will not stay up. */
export function crashed(cause: string): LspError {
  return new LspError("E_LSP_CRASHED", `${cause} Use grep and edit meanwhile.`);
}
