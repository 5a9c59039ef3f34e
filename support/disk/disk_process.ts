import { extname } from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import type { Child, Spawn } from "../spawn.ts";

/** One of the functions of `operations.ts`, with its arguments. */
export type Request =
  & { path: string }
  & (
    | { operation: "write"; base64: string; version?: string; mode?: number }
    | { operation: "link"; destination: string }
    | { operation: "move"; to: string; version: string }
    | { operation: "remove"; version: string }
    | { operation: "removeFolder" }
  );

/** What the function returned, or the system's error. */
export type Reply = { done: boolean } | { message: string; code?: string };

/**
 * Changes files from another process, so that a sandbox around that process decides what is
 * allowed. The process is this one's own Node, which needs no shell or other program on any system.
 */
export class DiskProcess {
  readonly #child: Child;
  readonly #replies: AsyncIterator<string>;
  readonly #complaints: Promise<string>;

  /** Starts the process in the folder `cwd`. */
  constructor(spawn: Spawn, cwd: string) {
    const program = fileURLToPath(new URL(`serve${extname(import.meta.url)}`, import.meta.url));
    this.#child = spawn({
      argv: [process.execPath, program],
      cwd,
      env: {
        // A desktop app's executable acts as Node only when it is told to.
        ELECTRON_RUN_AS_NODE: "1",
        NODE_OPTIONS: undefined,
        // Node would load these before it starts, though the process makes no connection.
        NODE_EXTRA_CA_CERTS: undefined,
      },
      stdin: true,
    });
    this.#replies = createInterface({ input: this.#child.stdout })[Symbol.asyncIterator]();
    this.#complaints = text(this.#child.stderr).catch(() => "");
  }

  /**
   * Carries out a request. Await each before sending the next.
   *
   * @throws The system's error, with its `code`; or why the process has ended.
   */
  async send(request: Request): Promise<boolean> {
    this.#child.stdin!.write(`${JSON.stringify(request)}\n`);
    const line = await this.#replies.next();
    if (line.done) {
      const { exitCode } = await this.#child.done;
      const complaint = (await this.#complaints).trim().slice(0, 500);
      throw new Error(`The process that changes files ended with ${exitCode}: ${complaint}`);
    }
    const reply: Reply = JSON.parse(line.value);
    if ("done" in reply) return reply.done;
    throw Object.assign(new Error(reply.message), { code: reply.code });
  }

  /** Ends the process. */
  async close(): Promise<void> {
    this.#child.stdin!.end();
    await this.#child.done.catch(() => {});
  }
}
