import { setTimeout } from "node:timers";
import type { ProgressToken } from "vscode-languageserver-protocol";
import type { Connection } from "./connection.ts";
import type { Launch } from "./launch.ts";
import { Condition } from "./condition.ts";

/** How long rust-analyzer may take to begin a build after a save. */
const BUILD_START_MS = 3000;
const BUILD_GAP_MS = 150;
/** How long announced work may take to begin. */
const BEGIN_MS = 2000;

interface Report {
  token: ProgressToken;
  value?: { kind?: string; title?: string; message?: string };
}

/** What a server says it is working on. */
export class Progress {
  /** The server's complaint about the project, as a sentence, while it has one. */
  trouble: string | undefined;
  /** Whether that keeps it from working. */
  broken = false;
  readonly #changed = new Condition();
  readonly #tasks = new Set<ProgressToken>();
  readonly #builds = new Set<ProgressToken>();
  readonly #announced = new Set<ProgressToken>();
  #failure: ProgressToken | undefined;
  #loading: boolean;
  #buildDue: boolean;
  #buildsSettled = false;

  constructor(connection: Connection, { name, rustAnalyzer = false }: Launch) {
    this.#loading = this.#buildDue = rustAnalyzer;
    connection.closed.then((error) => this.#changed.fail(error));
    connection.onRequest<{ token: ProgressToken }>(
      "window/workDoneProgress/create",
      ({ token }) => {
        if (rustAnalyzer) return;
        // The work has begun, although `begin` has to wait for this answer. It may also never come.
        this.#announced.add(token);
        setTimeout(() => this.#announced.delete(token) && this.#changed.notify(), BEGIN_MS).unref();
      },
    );
    connection.onNotification<Report>("$/progress", ({ token, value }) => {
      this.#announced.delete(token);
      const build = rustAnalyzer && String(token).includes("flycheck");
      const running = build ? this.#builds : this.#tasks;
      if (value?.kind === "end") {
        running.delete(token);
        if (token === this.#failure) this.#complain(undefined, false);
      } else if (value?.kind === "begin" && value.title?.startsWith("Error")) {
        // gopls shows a workspace that it cannot load as work that does not end.
        this.#failure = token;
        this.#complain(`${name} warns: ${value.message ?? value.title}`, true);
      } else if (value?.kind === "begin" && (build || !rustAnalyzer)) {
        running.add(token);
        if (build) this.#buildDue = this.#buildsSettled = false;
      }
      this.#changed.notify();
    });
    connection.onNotification<{ quiescent: boolean; health: string; message?: string }>(
      "experimental/serverStatus",
      ({ quiescent, health, message }) => {
        this.#loading = !quiescent;
        const complaint = health === "ok" ? undefined : `${name} warns: ${message ?? health}`;
        this.#complain(complaint, health === "error");
        this.#changed.notify();
      },
    );
  }

  /** Whether the server is loading, indexing or building. */
  get busy(): boolean {
    return this.#working || this.#builds.size > 0;
  }

  /** Waits until the server can answer at all. */
  async started(signal: AbortSignal): Promise<void> {
    await this.#changed.until(() => !this.#loading, signal);
  }

  /** Waits until the server has finished loading and indexing. */
  async idle(signal: AbortSignal): Promise<void> {
    await this.#changed.until(() => !this.#working, signal);
  }

  /** Notes a save, after which rust-analyzer builds the project. */
  expectBuild(): void {
    this.#buildDue = true;
  }

  /** Waits for the build of what was last saved. Returns `false` if none began. */
  async built(signal: AbortSignal): Promise<boolean> {
    if (!await this.#changed.until(() => !this.#buildDue, signal, BUILD_START_MS)) return false;
    while (!this.#buildsSettled) {
      await this.#changed.until(() => this.#builds.size === 0, signal);
      // A build also ends when it is cancelled in favour of the next.
      const again = await this.#changed.until(() => this.#builds.size > 0, signal, BUILD_GAP_MS);
      this.#buildsSettled = !again;
    }
    return true;
  }

  get #working(): boolean {
    return this.#loading || this.#tasks.size > 0 || this.#announced.size > 0;
  }

  #complain(complaint: string | undefined, broken: boolean): void {
    this.trouble = complaint?.split("\n")[0].slice(0, 300).replace(/[.:]?\s*$/, ".");
    this.broken = broken;
  }
}
