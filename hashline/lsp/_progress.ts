import type { Launch } from "./_catalog.ts";
import type { Connection } from "./_connection.ts";
import { Condition } from "./_waiting.ts";

/** How long rust-analyzer may take to begin a build after a save. */
const BUILD_START_MS = 3000;
const BUILD_GAP_MS = 150;

/** What a server says it is working on. */
export class Progress {
  /** The server's complaint about the project, as a sentence, while it has one. */
  trouble: string | undefined;
  /** Whether that keeps it from working. */
  broken = false;
  readonly #changed = new Condition();
  readonly #tasks = new Set<string | number>();
  readonly #builds = new Set<string | number>();
  #loading: boolean;
  #buildDue: boolean;
  #buildsSettled = false;

  constructor(connection: Connection, { name, rustAnalyzer = false }: Launch) {
    this.#loading = this.#buildDue = rustAnalyzer;
    connection.closed.then((error) => this.#changed.fail(error));
    connection.onRequest<{ token: string | number }>(
      "window/workDoneProgress/create",
      // The work has begun, although `begin` has to wait for this answer.
      ({ token }) => void (rustAnalyzer || this.#tasks.add(token)),
    );
    connection.onNotification<
      { token: string | number; value?: { kind?: string } }
    >(
      "$/progress",
      ({ token, value }) => {
        const build = rustAnalyzer && String(token).includes("flycheck");
        if (rustAnalyzer && !build) return;
        const running = build ? this.#builds : this.#tasks;
        if (value?.kind === "begin") running.add(token);
        if (value?.kind === "begin" && build) {
          this.#buildDue = this.#buildsSettled = false;
        }
        if (value?.kind === "end") running.delete(token);
        this.#changed.notify();
      },
    );
    connection.onNotification<
      { quiescent: boolean; health: string; message?: string }
    >(
      "experimental/serverStatus",
      ({ quiescent, health, message }) => {
        this.#loading = !quiescent;
        const complaint = message?.trim().split("\n")[0].slice(0, 300).replace(
          /\.$/,
          "",
        );
        this.trouble = health === "ok"
          ? undefined
          : `${name} warns: ${complaint ?? health}.`;
        this.broken = health === "error";
        this.#changed.notify();
      },
    );
  }

  /** Whether the server is loading, indexing or building. */
  get busy(): boolean {
    return this.#loading || this.#tasks.size > 0 || this.#builds.size > 0;
  }

  /** Waits until the server can answer at all. */
  async started(signal: AbortSignal): Promise<void> {
    await this.#changed.until(() => !this.#loading, signal);
  }

  /** Waits until the server has finished loading and indexing. */
  async idle(signal: AbortSignal): Promise<void> {
    await this.#changed.until(
      () => !this.#loading && this.#tasks.size === 0,
      signal,
    );
  }

  /** Notes a save, after which rust-analyzer builds the project. */
  expectBuild(): void {
    this.#buildDue = true;
  }

  /** Waits for the build of what was last saved. Returns `false` if none began. */
  async built(signal: AbortSignal): Promise<boolean> {
    if (
      !await this.#changed.until(() => !this.#buildDue, signal, BUILD_START_MS)
    ) return false;
    while (!this.#buildsSettled) {
      await this.#changed.until(() => this.#builds.size === 0, signal);
      // A build also ends when it is cancelled in favour of the next.
      const again = await this.#changed.until(
        () => this.#builds.size > 0,
        signal,
        BUILD_GAP_MS,
      );
      this.#buildsSettled = !again;
    }
    return true;
  }
}
