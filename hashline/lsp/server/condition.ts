import { abortable } from "../../../support/abortable.ts";
import { within } from "../../../support/within.ts";

/** Lets callers wait for a state that event handlers bring about. */
export class Condition {
  #next = Promise.resolve();
  #wake = () => {};
  #failure: Error | undefined;

  constructor() {
    this.notify();
  }

  /** Makes every waiter test its state again. */
  notify(): void {
    this.#wake();
    this.#next = new Promise((resolve) => this.#wake = resolve);
  }

  /** Fails every wait that is not yet satisfied, now and later. */
  fail(error: Error): void {
    this.#failure ??= error;
    this.notify();
  }

  /** Waits until `holds`, and returns `false` if `milliseconds` pass first. */
  async until(holds: () => boolean, signal: AbortSignal, milliseconds?: number): Promise<boolean> {
    const deadline = performance.now() + (milliseconds ?? Infinity);
    while (!holds()) {
      if (this.#failure) throw this.#failure;
      const left = deadline - performance.now();
      if (left <= 0) return false;
      const next = abortable(this.#next, signal);
      await (left === Infinity ? next : within(left, next));
    }
    return true;
  }
}
