/**
 * Runs the work on any one thing, such as a file or a repository, one piece at a time.
 *
 * @module
 */
import { abortable } from "./abortable.ts";

/**
 * Queues work by key. Work under different keys overlaps freely.
 *
 * @example Usage
 * ```ts
 * import assert from "node:assert/strict";
 *
 * const queue = new KeyedQueue();
 * const order: string[] = [];
 * await Promise.all([
 *   queue.run(["a.txt"], async () => order.push(await Promise.resolve("first"))),
 *   queue.run(["a.txt", "b.txt"], () => Promise.resolve(order.push("second"))),
 * ]);
 * assert.deepEqual(order, ["first", "second"]);
 * ```
 */
export class KeyedQueue {
  /** For each busy key, a promise that resolves once all work queued under it has ended. */
  readonly #tails = new Map<string, Promise<unknown>>();

  /**
   * Runs `work` once all earlier work under each of `keys` has ended, however it ended.
   *
   * @param keys Everything that the work needs to itself.
   * @param work What to do. Once it has started, the signal no longer affects it.
   * @param signal Gives up the wait. Later work still waits for the earlier work.
   * @returns What `work` returns.
   * @throws The signal's reason, if it aborts before the work starts.
   */
  run<Value>(
    keys: readonly string[],
    work: () => Promise<Value>,
    signal?: AbortSignal,
  ): Promise<Value> {
    // Joining every queue in one step keeps two callers from waiting on each other.
    const earlier = Promise.all(keys.map((key) => this.#tails.get(key)));
    const result = abortable(earlier, signal).then(work);
    const tail = Promise.allSettled([earlier, result]).then(() => {
      for (const key of keys) if (this.#tails.get(key) === tail) this.#tails.delete(key);
    });
    for (const key of keys) this.#tails.set(key, tail);
    return result;
  }
}
