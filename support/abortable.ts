/**
 * A wait that a signal can cut short.
 *
 * @module
 */

/**
 * Waits for a promise, but no longer than until a signal aborts. The work behind the promise goes
 * on; only the wait ends.
 *
 * @example Usage
 * ```ts
 * import assert from "node:assert/strict";
 *
 * const never = new Promise(() => {});
 * await assert.rejects(abortable(never, AbortSignal.abort(new Error("Enough"))), /Enough/);
 * ```
 *
 * @param promise What to wait for.
 * @param signal Ends the wait. Without one, the wait is the promise's own.
 * @returns The promise's value.
 * @throws The signal's reason if it aborts first, or else what the promise rejects with.
 */
export function abortable<Value>(
  promise: Promise<Value>,
  signal: AbortSignal | undefined,
): Promise<Value> {
  if (!signal) return promise;
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    else signal.addEventListener("abort", abort, { once: true });
    promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}
