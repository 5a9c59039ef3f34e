import { replaceFile } from "../../support/replace_file.ts";
import type { Output } from "./output.ts";

const MAX_PENDING = 16;
const MAX_PENDING_CHUNKS = 16;

/** Replaces files, several at a time since each mostly waits for the disk, and reports in order. */
export class Writes {
  readonly #output: Output;
  readonly #pending: Promise<() => void | Promise<void>>[] = [];

  constructor(output: Output) {
    this.#output = output;
  }

  /** Starts to replace a file. `report` is printed once that has succeeded. */
  async start(path: string, chunks: readonly Uint8Array[], report: string): Promise<void> {
    this.#pending.push(
      replaceFile(path, chunks).then(
        () => () => this.#output.print(`${report}\n`),
        (error) => () => this.#output.fail(path, error),
      ),
    );
    // A large file is finished at once, so that it is not held while the next is read.
    if (chunks.length > MAX_PENDING_CHUNKS) await this.finish();
    else if (this.#pending.length === MAX_PENDING) await this.#finishOldest();
  }

  /** Waits for every file that was started. */
  async finish(): Promise<void> {
    while (this.#pending.length > 0) await this.#finishOldest();
  }

  async #finishOldest(): Promise<void> {
    const report = await this.#pending.shift()!;
    await report();
  }
}
