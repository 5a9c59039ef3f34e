/**
 * Runs work on any one file one piece at a time.
 *
 * @module
 */

/** Queues work by file. Work on different files overlaps freely. */
export class FileQueue {
  readonly #tails = new Map<string, Promise<unknown>>();

  /** Runs `work` once all earlier work on each of `files` has ended, however it ended. */
  async run<Value>(files: readonly string[], work: () => Promise<Value>): Promise<Value> {
    // Joining every queue in one step keeps two callers from waiting on each other.
    const turn = Promise.allSettled(files.map((file) => this.#tails.get(file))).then(work);
    for (const file of files) this.#tails.set(file, turn);
    try {
      return await turn;
    } finally {
      for (const file of files) if (this.#tails.get(file) === turn) this.#tails.delete(file);
    }
  }
}
