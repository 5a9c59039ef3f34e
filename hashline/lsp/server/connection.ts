import { setTimeout as delay } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import {
  CancellationTokenSource,
  createMessageConnection,
  ErrorCodes,
  type MessageConnection,
  ResponseError,
  StreamMessageReader,
  StreamMessageWriter,
} from "vscode-jsonrpc/node";
import { abortable } from "../../../support/abortable.ts";
import type { Spawn } from "../../../support/spawn.ts";
import { LspError } from "../errors.ts";
import type { Launch } from "./launch.ts";
import { within } from "../../../support/within.ts";

/** RequestCancelled, ContentModified and ServerCancelled: the server asks for another try. */
const TRY_AGAIN = [-32800, -32801, -32802];
const SHUTDOWN_MS = 500;
const LOG_CHARACTERS = 4000;

/** A server's process, and JSON-RPC over its standard input and output. */
export class Connection {
  /** Resolves when the process has ended, with the error that requests now fail with. */
  readonly closed: Promise<LspError>;
  /** When the server last sent anything, by `performance.now()`. */
  lastHeard = 0;
  readonly #name: string;
  readonly #rpc: MessageConnection;
  readonly #process = new AbortController();
  #alive = true;
  #log = "";
  #fault: string | undefined;

  constructor({ name, argv, env }: Launch, cwd: string, spawn: Spawn) {
    this.#name = name;
    const child = spawn({ argv, cwd, env, stdin: true, signal: this.#process.signal });
    child.stderr.on("data", (chunk) => this.#log = (this.#log + chunk).slice(-LOG_CHARACTERS));
    child.stdout.on("data", () => this.lastHeard = performance.now());
    const reader = new StreamMessageReader(child.stdout);
    // Its timer for half-read messages would repeat for ever after a crash.
    reader.partialMessageTimeout = 0;
    this.#rpc = createMessageConnection(reader, new StreamMessageWriter(child.stdin!));
    reader.onError(({ message }) => {
      this.kill(
        `sent something other than the protocol (${message.split("\n")[0]!.slice(0, 100)})`,
      );
    });
    this.#rpc.onClose(() => this.#alive = false);
    const ended = child.done.then(
      ({ exitCode }) => exitCode === null ? "was killed" : `exited with code ${exitCode}`,
      (error) => `could not start (${error.message})`,
    );
    this.closed = ended.then(async (how) => {
      this.kill();
      // Its last words may still be in the pipe.
      if (!child.stderr.readableEnded) {
        await within(100, new Promise((resolve) => child.stderr.once("close", resolve)));
      }
      this.#rpc.dispose();
      for (const stream of [child.stdin, child.stdout, child.stderr]) stream?.destroy();
      const said = lastWords(this.#log);
      return new LspError("E_LSP_CRASHED", `${name} ${this.#fault ?? how}${said && `: ${said}`}.`);
    });
    this.#rpc.listen();
  }

  /** Whether the server can still be spoken to. */
  get alive(): boolean {
    return this.#alive;
  }

  /** Asks the server, again if it says that its state was changing. Aborting cancels the request. */
  async request<Result>(method: string, params: unknown, signal?: AbortSignal): Promise<Result> {
    for (let attempt = 0;; attempt++) {
      signal?.throwIfAborted();
      const source = new CancellationTokenSource();
      try {
        const args = params === undefined ? [source.token] : [params, source.token];
        return await abortable(this.#rpc.sendRequest<Result>(method, ...args), signal);
      } catch (error) {
        if (signal?.aborted) {
          if (this.#alive) source.cancel();
          throw signal.reason;
        }
        if (!this.#alive || !(error instanceof ResponseError) || isTransportError(error)) {
          await within(SHUTDOWN_MS, this.closed);
          this.kill();
          throw await this.closed;
        }
        if (!TRY_AGAIN.includes(error.code) || attempt >= 20) throw this.#refusal(method, error);
        await abortable(delay(25 * attempt), signal);
      }
    }
  }

  /** Tells the server something. A server that has gone is reported by the next request. */
  notify(method: string, params?: unknown): void {
    if (!this.#alive) return;
    const args = params === undefined ? [] : [params];
    // Never awaited: a hung server stops reading, and the write would not finish.
    this.#rpc.sendNotification(method, ...args).catch(() => {});
  }

  /** Answers a kind of request from the server. Others get "method not found". */
  onRequest<Params>(method: string, handler: (params: Params) => unknown): void {
    this.#rpc.onRequest(method, async (params: Params) => await handler(params) ?? null);
  }

  /** Listens for a kind of notification. */
  onNotification<Params>(method: string, handler: (params: Params) => void): void {
    // The library keeps progress to itself, unless it is for a token that was not registered.
    if (method === "$/progress") this.#rpc.onUnhandledProgress((it) => handler(it as Params));
    else this.#rpc.onNotification(method, handler);
  }

  /** Asks the server to leave, and ends it and its children if it does not. */
  async stop(): Promise<void> {
    if (this.#alive) {
      const left = this.request("shutdown", undefined).then(() => {
        this.notify("exit");
        return this.closed;
      });
      await within(SHUTDOWN_MS, left.catch(() => {}));
    }
    this.kill();
    await this.closed;
  }

  /** Ends the server and its children without asking. `fault` says what it did to deserve it. */
  kill(fault?: string): void {
    if (this.#alive) this.#fault = fault;
    this.#alive = false;
    this.#process.abort();
  }

  #refusal(method: string, error: ResponseError): LspError {
    if (error.code === ErrorCodes.MethodNotFound) return unsupported(this.#name, method);
    const reason = error.message.trim().slice(0, 500).split(/\n\s+at /)[0]!.trim().replace(
      /\.$/,
      "",
    );
    return new LspError(
      "E_LSP_REFUSED",
      `${this.#name} refused: ${reason}. Correct that, or use grep and edit.`,
      { cause: error },
    );
  }
}

/** The error for an operation that a server does not offer. */
export function unsupported(server: string, method: string): LspError {
  return new LspError(
    "E_LSP_UNSUPPORTED",
    `${server} does not offer ${method}. Use grep, edit or the language's own tools.`,
  );
}

function isTransportError({ code }: ResponseError): boolean {
  return code >= ErrorCodes.MessageWriteError && code <= ErrorCodes.ConnectionInactive;
}

/** The line of a server's log that most likely says why it stopped. */
function lastWords(log: string): string {
  const lines = stripVTControlCharacters(log).split("\n").map((line) => line.trim())
    .filter((line) => line !== "");
  const line = lines.findLast((line) => /^\w*(error|panic|fatal)\b/i.test(line)) ?? lines.at(-1);
  return (line ?? "").slice(0, 300).replace(/\.$/, "");
}
