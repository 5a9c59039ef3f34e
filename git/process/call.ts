/** What an operation works with: a runner, the repository's location and the limits. */
import { Buffer } from "node:buffer";
import { GitError } from "../git_error.ts";
import type { Limits } from "../limits.ts";
import type { Bounded } from "../types.ts";
import type { Location } from "./locate.ts";
import { Runner, type RunnerOptions } from "./runner.ts";

/** What is shown around an item of a list, such as a letter, spaces and a line break. */
const ITEM_OVERHEAD_BYTES = 4;

/** One call of an operation on a repository. */
export class Call extends Runner {
  readonly location: Location;
  readonly limits: Limits;
  readonly #options: Omit<RunnerOptions, "cwd">;

  constructor(location: Location, limits: Limits, options: Omit<RunnerOptions, "cwd">) {
    super({ ...options, cwd: location.root });
    this.location = location;
    this.limits = limits;
    this.#options = options;
  }

  /** Does what must follow even a cancelled call, under a deadline of its own. */
  afterwards<Result>(work: (call: Call) => Promise<Result>): Promise<Result> {
    const timeoutMs = Math.max(this.limits.timeoutMs, 10_000);
    const options = { ...this.#options, signal: undefined, timeoutMs };
    const call = new Call(this.location, this.limits, options);
    return call.within(() => work(call));
  }

  /** Refuses a repository without a working tree. */
  requireWorktree(): void {
    if (!this.location.bare) return;
    throw new GitError(
      "E_GIT_BARE",
      `${this.location.root} has no working tree. Use a checkout; here only the log, branches, ` +
        "diffs between commits, fetch and push work.",
    );
  }

  /**
   * Keeps as much of the start of a list as a result has room for, and always its first item.
   *
   * @param textOf The text that an item takes when it is shown.
   */
  bound<Item>(
    all: readonly Item[],
    textOf: (item: Item) => string,
    { count = this.limits.maxEntries, bytes = this.budget.list } = {},
  ): Bounded<Item> {
    const items: Item[] = [];
    let used = 0;
    for (const item of all) {
      used += Buffer.byteLength(textOf(item)) + ITEM_OVERHEAD_BYTES;
      if (items.length >= count || (used > bytes && items.length > 0)) break;
      items.push(item);
    }
    return { items, total: all.length, truncated: items.length < all.length };
  }
}
