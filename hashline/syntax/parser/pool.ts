import { Worker } from "node:worker_threads";
import { SyntaxFailure } from "../failure.ts";
import type { Language } from "../languages/languages.ts";
import type { Job, Reply, Request, Results } from "./protocol.ts";

/** How a {@link Pool} runs. */
export interface PoolOptions {
  /** The most workers at once. */
  readonly size: number;
  /** How long one job may run before its worker is ended. */
  readonly timeoutMs: number;
  /** How long a worker may sit idle. Ending it is the only way to free WebAssembly memory. */
  readonly idleMs: number;
  /** The workers' module. */
  readonly entry: URL;
}

interface Task {
  readonly job: Job;
  readonly resolve: (result: never) => void;
  readonly reject: (error: unknown) => void;
  /** Whether a worker has already died on this job. */
  retried?: boolean;
  /** Whether a worker has already been started because this job had to wait. */
  hasAddedWorker?: boolean;
}

interface Slot {
  readonly worker: Worker;
  readonly cancelled: Int32Array;
  task?: Task;
  timer?: ReturnType<typeof setTimeout>;
}

/** Runs jobs on workers that start on demand and never keep the process alive while idle. */
export class Pool {
  readonly #options: PoolOptions;
  readonly #slots = new Set<Slot>();
  readonly #queue: Task[] = [];

  constructor(options: PoolOptions) {
    this.#options = options;
  }

  /**
   * Runs `job`; an `urgent` one goes before all that are waiting. Aborting rejects at once, and
   * stops the parse without losing the worker.
   */
  run<Type extends Job["type"]>(
    job: Job & { type: Type },
    { signal, urgent }: { signal?: AbortSignal; urgent?: boolean } = {},
  ): Promise<Results[Type]> {
    let abort: () => void;
    return new Promise<Results[Type]>((resolve, reject) => {
      signal?.throwIfAborted();
      const task: Task = { job, resolve, reject };
      abort = () => {
        reject(signal!.reason);
        task.retried = true;
        const waiting = this.#queue.indexOf(task);
        if (waiting !== -1) this.#queue.splice(waiting, 1);
        for (const slot of this.#slots) if (slot.task === task) Atomics.store(slot.cancelled, 0, 1);
      };
      signal?.addEventListener("abort", abort);
      if (urgent) this.#queue.unshift(task);
      else this.#queue.push(task);
      this.#dispatch();
    }).finally(() => abort && signal?.removeEventListener("abort", abort));
  }

  /** Starts workers enough for so many jobs, with the grammar of `language` if that is known. */
  warmUp(language: Language | undefined, jobs: number): void {
    while (this.#slots.size < Math.min(jobs, this.#options.size)) this.#addWorker(language);
  }

  /** Ends every worker and fails their jobs. A later job starts a new one. */
  async close(): Promise<void> {
    const error = new SyntaxFailure("E_PARSER", "The parser was shut down. Try again.");
    for (const task of this.#queue.splice(0)) task.reject(error);
    await Promise.all([...this.#slots].map((slot) => {
      slot.task?.reject(error);
      return this.#end(slot);
    }));
  }

  #dispatch(): void {
    if (this.#slots.size === 0 && this.#queue.length > 0) this.#start();
    for (const slot of this.#slots) {
      if (!slot.task && this.#queue.length > 0) this.#assign(slot, this.#queue.shift()!);
    }
    // Workers that are starting will serve the first jobs that wait. Each further job adds one,
    // but only once, or a worker that cannot start would be replaced without end.
    const starting = [...this.#slots].filter(({ task }) => task?.job.type === "prepare").length;
    for (const task of this.#queue.slice(starting, this.#options.size)) {
      if (task.hasAddedWorker || this.#slots.size === this.#options.size) continue;
      task.hasAddedWorker = true;
      this.#addWorker(task.job.language);
    }
  }

  /**
   * Starts a worker that takes no job until it is ready. Starting takes as long as parsing dozens
   * of files, so a job that waits is better off with whichever worker is free first.
   */
  #addWorker(language: Language | undefined): void {
    const ignore = () => {};
    const job = { type: "prepare", language } as const;
    this.#assign(this.#start(), { job, resolve: ignore, reject: ignore, retried: true });
  }

  #assign(slot: Slot, task: Task): void {
    slot.task = task;
    const { timeoutMs } = this.#options;
    this.#setTimer(slot, timeoutMs, () => {
      task.retried = true;
      this.#fail(slot, `took over ${timeoutMs / 1000} s`);
    });
    Atomics.store(slot.cancelled, 0, 0);
    slot.worker.ref();
    slot.worker.postMessage({ job: task.job, cancelled: slot.cancelled } satisfies Request);
  }

  #start(): Slot {
    const { entry } = this.#options;
    // A worker cannot start from a remote module, as under JSR, but it can import one.
    const url = entry.protocol === "file:" ? entry : new URL(
      `data:text/javascript,${encodeURIComponent(`import ${JSON.stringify(entry.href)};`)}`,
    );
    // The host's own flags, such as `--input-type`, can stop a worker from starting.
    const worker = new Worker(url, { execArgv: [] });
    const slot: Slot = { worker, cancelled: new Int32Array(new SharedArrayBuffer(4)) };
    worker.on("message", (reply: Reply) => this.#receive(slot, reply));
    worker.on("error", (error: Error) => this.#fail(slot, `crashed (${error.message})`));
    worker.on("exit", () => this.#fail(slot, "stopped"));
    this.#slots.add(slot);
    return slot;
  }

  #receive(slot: Slot, reply: Reply): void {
    if (!this.#slots.has(slot)) return;
    if ("result" in reply) slot.task?.resolve(reply.result as never);
    else if (reply.code) slot.task?.reject(new SyntaxFailure(reply.code, reply.message));
    else return this.#fail(slot, `crashed (${reply.message})`);
    slot.task = undefined;
    this.#dispatch();
    if (!slot.task) this.#rest(slot);
  }

  #rest(slot: Slot): void {
    slot.worker.unref();
    this.#setTimer(slot, this.#options.idleMs, () => this.#end(slot));
  }

  /** Replaces a worker. Its job gets one more try, as an earlier job may have done the damage. */
  #fail(slot: Slot, what: string): void {
    if (!this.#slots.has(slot)) return;
    const { task } = slot;
    this.#end(slot);
    if (task && !task.retried) {
      task.retried = true;
      this.#queue.unshift(task);
    } else {
      task?.reject(
        new SyntaxFailure("E_PARSER", `The parser ${what}. Use grep and read for this file.`),
      );
    }
    this.#dispatch();
  }

  async #end(slot: Slot): Promise<void> {
    this.#slots.delete(slot);
    clearTimeout(slot.timer);
    await slot.worker.terminate();
  }

  #setTimer(slot: Slot, ms: number, action: () => void): void {
    clearTimeout(slot.timer);
    slot.timer = setTimeout(action, ms);
    slot.timer.unref();
  }
}
