/** Enough to keep Node's four threads for files busy. */
const AHEAD = 8;

/**
 * Yields the results of `work` in order, while it already runs for the next few items. So reading
 * many files waits for the disk less, and a caller that stops early has read only a few too many.
 *
 * @example Usage
 * ```ts
 * import assert from "node:assert/strict";
 *
 * const doubled = mapAhead([1, 2, 3], (number) => Promise.resolve(2 * number));
 * assert.deepEqual(await Array.fromAsync(doubled), [2, 4, 6]);
 * ```
 *
 * @param work Must change nothing, as it may still be running after the caller has stopped.
 * @throws What `work` throws, once that item's turn has come.
 */
export async function* mapAhead<Item, Result>(
  items: Iterable<Item>,
  work: (item: Item) => Promise<Result>,
): AsyncGenerator<Result, undefined> {
  const running: Promise<Result>[] = [];
  for (const item of items) {
    const result = work(item);
    // A failure must not count as unhandled while it waits for its turn.
    result.catch(() => {});
    running.push(result);
    if (running.length === AHEAD) yield await running.shift()!;
  }
  for (const result of running) yield await result;
}
