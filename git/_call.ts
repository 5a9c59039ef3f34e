/** What an operation works with: a runner, the repository's location and the limits. */
import { Buffer } from "node:buffer";
import type { Location } from "./_locate.ts";
import { Runner, type RunnerOptions } from "./_runner.ts";
import { GitError } from "./git_error.ts";
import type { Limits } from "./limits.ts";
import type { Bounded } from "./types.ts";

/** The text that one list may take, so that four of them fit in any host's result. */
const MAX_LIST_BYTES = 11_000;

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

  /** Keeps the start of a list, by count and by the size of the text that `textOf` gives. */
  bound<Item>(
    all: readonly Item[],
    textOf: (item: Item) => string,
    { count = this.limits.maxEntries, bytes = MAX_LIST_BYTES } = {},
  ): Bounded<Item> {
    const items: Item[] = [];
    for (const item of all) {
      bytes -= Buffer.byteLength(textOf(item)) + 4;
      if (items.length >= count || (bytes < 0 && items.length > 0)) break;
      items.push(item);
    }
    return { items, total: all.length, truncated: items.length < all.length };
  }
}
