/** Runs the git processes of one call, under one deadline and one signal. */
import { Buffer } from "node:buffer";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { abortable } from "../../support/abortable.ts";
import { collect, type Spawn } from "../../support/spawn.ts";
import type { Budget } from "../budget.ts";
import { GitError } from "../git_error.ts";
import { redact } from "../redact.ts";
import type { GitRemedies } from "../remedies.ts";
import { ENVIRONMENT } from "./environment.ts";
import { explainFailure } from "./failure.ts";

/** The most output that is parsed: a status of about half a million files. */
const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;
/** How much of its messages is kept when git's standard output is streamed. */
const MAX_STREAMED_MESSAGE_BYTES = 6000;

/** How to start git, for how long, and how to report on it. */
export interface RunnerOptions {
  spawn: Spawn;
  program: string;
  cwd: string;
  timeoutMs: number;
  signal?: AbortSignal | undefined;
  budget: Budget;
  remedies: GitRemedies;
}

/** How to run one git process. */
export interface RunOptions {
  /** Standard input. A string is sent as UTF-8. */
  input?: string | Uint8Array | AsyncIterable<Uint8Array>;
  /** Settings for this process alone, as `name=value`. */
  config?: readonly string[];
  env?: Record<string, string>;
  cwd?: string;
  /** Takes standard output instead of it being kept. Returning false ends git early. */
  consume?: (chunk: Buffer) => boolean;
}

/** How one git process ended. */
export interface Outcome {
  exitCode: number | null;
  stdout: Buffer;
  stderr: string;
}

/** Runs git. All its processes end when the call is cancelled or runs out of time. */
export class Runner {
  /** Masked wherever git, a hook or a server repeats them. */
  readonly secrets: string[] = [];
  readonly budget: Budget;
  readonly remedies: GitRemedies;
  readonly #options: RunnerOptions;
  readonly #controller = new AbortController();
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(options: RunnerOptions) {
    this.#options = options;
    this.budget = options.budget;
    this.remedies = options.remedies;
  }

  /** Aborts on cancellation or at the deadline, with the matching {@linkcode GitError}. */
  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  /** Does `work` under the deadline and the caller's signal. Use a runner once. */
  async within<Result>(work: () => Promise<Result>): Promise<Result> {
    const { signal } = this.#options;
    const cancel = () =>
      this.#controller.abort(new GitError("E_GIT_CANCELLED", "The call was cancelled."));
    if (signal?.aborted) cancel();
    signal?.addEventListener("abort", cancel);
    this.#startClock();
    try {
      this.signal.throwIfAborted();
      return await work();
    } catch (error) {
      cancel(); // Ends any process that ran beside the one that failed.
      throw error;
    } finally {
      clearTimeout(this.#timer);
      signal?.removeEventListener("abort", cancel);
    }
  }

  /** Waits for `promise`, but no longer than the call lasts. */
  wait<Result>(promise: Promise<Result>): Promise<Result> {
    return abortable(promise, this.signal);
  }

  /** Waits for a person, whose time does not count against the deadline. */
  async waitUntimed<Result>(promise: Promise<Result>): Promise<Result> {
    clearTimeout(this.#timer);
    const result = await this.wait(promise);
    this.#startClock();
    return result;
  }

  #startClock(): void {
    const { timeoutMs } = this.#options;
    this.#timer = setTimeout(() => {
      const message = `Git was stopped after ${timeoutMs} ms. Retry, or ask the user to raise ` +
        "the timeout.";
      this.#controller.abort(new GitError("E_GIT_TIMEOUT", message));
    }, timeoutMs);
  }

  /** Runs git and returns however it exited. Throws if the call was cancelled or timed out. */
  async attempt(args: readonly string[], options: RunOptions = {}): Promise<Outcome> {
    const { input, config = [], consume } = options;
    const { spawn, program, cwd } = this.#options;
    this.signal.throwIfAborted();
    const stop = new AbortController();
    const abort = () => stop.abort();
    this.signal.addEventListener("abort", abort);
    try {
      const child = spawn({
        argv: [program, ...config.flatMap((setting) => ["-c", setting]), ...args],
        cwd: options.cwd ?? cwd,
        env: { ...ENVIRONMENT, ...options.env },
        signal: stop.signal,
        stdin: input !== undefined,
      });
      let inputFailure: unknown;
      if (typeof input === "string" || input instanceof Uint8Array) child.stdin!.end(input);
      else if (input !== undefined) {
        const source = Readable.from(async function* () {
          try {
            yield* input;
          } catch (error) {
            inputFailure = error;
            abort();
          }
        }());
        // A git that stops reading explains itself by its exit code.
        pipeline(source, child.stdin!).catch(() => {});
      }
      if (consume) {
        child.stdout.on("data", (chunk: Buffer) => {
          if (!stop.signal.aborted && !consume(chunk)) abort();
        });
      }
      const result = await collect(child, consume ? MAX_STREAMED_MESSAGE_BYTES : MAX_OUTPUT_BYTES);
      this.signal.throwIfAborted();
      if (inputFailure !== undefined) throw inputFailure;
      if (result.truncated && !consume) {
        throw new GitError("E_GIT_TOO_LARGE", "Git printed over 64 MiB. Ask for less at a time.");
      }
      const exitCode = stop.signal.aborted ? 0 : result.exitCode;
      return { exitCode, stdout: result.stdout, stderr: result.stderr.toString() };
    } catch (error) {
      if (!(error instanceof Error && "syscall" in error && /^spawn/.test(`${error.syscall}`))) {
        throw error;
      }
      const message = `Git could not start (${error.message}). Check that it is installed.`;
      throw new GitError("E_GIT_MISSING", message, { cause: error });
    } finally {
      this.signal.removeEventListener("abort", abort);
    }
  }

  /** Runs git, which must succeed, and returns its standard output. */
  async run(args: readonly string[], options?: RunOptions): Promise<Buffer> {
    const outcome = await this.attempt(args, options);
    if (outcome.exitCode !== 0) throw this.failure(outcome);
    return outcome.stdout;
  }

  /** Like {@linkcode run}, for output that is lines of text. */
  async lines(args: readonly string[], options?: RunOptions): Promise<string[]> {
    return (await this.run(args, options)).toString().split("\n").filter(Boolean);
  }

  /** The error for a process that failed. */
  failure({ exitCode, stderr }: Outcome): GitError {
    const output = this.excerpt(stderr) || `It ended with exit code ${exitCode}.`;
    return explainFailure(output, this.remedies);
  }

  /** Makes a program's messages fit to show: no secrets, colours or hints, and not too long. */
  excerpt(output: string): string {
    // deno-lint-ignore no-control-regex
    const plain = output.replace(/\x1b\[[\d;?]*[a-z]/gi, "").replace(/^hint:.*\n?/gm, "");
    const text = redact(plain, this.secrets).split("\n").map((line) => line.trimEnd())
      .filter(Boolean).join("\n");
    if (text.length <= this.budget.excerpt) return text;
    const half = Math.ceil(this.budget.excerpt / 2);
    const cut = `${text.slice(0, half)}\n[${text.length - 2 * half} characters left out]\n`;
    // The round trip mends a surrogate pair that the cut split.
    return Buffer.from(cut + text.slice(-half)).toString();
  }
}
