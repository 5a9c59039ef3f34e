import { groupBy } from "../../group_by.ts";
import type { Problem } from "../../hooks.ts";
import { type FileErrors, introduced } from "./introduced.ts";

/**
 * The errors that one agent's writes have brought into one project, and that were still there when
 * their file was last checked. To a later write they are old, but they must not pass for mended.
 */
export class OpenErrors {
  /** Whether a write broke more files than were checked, so that there may be unknown ones. */
  incomplete = false;
  /** The last list of them that the agent was given, if they have not all been mended since. */
  lastReminder: string | undefined;
  /** What the agent was last told about a fault in the project's set-up. */
  lastCause: string | undefined;
  readonly #files = new Map<string, FileErrors>();

  /** The files that have some. */
  paths(): string[] {
    return [...this.#files.keys()];
  }

  /** Each of them, where it was last seen. */
  list(): Problem[] {
    return [...this.#files].flatMap(([path, { errors }]) => errors.map((it) => ({ path, ...it })));
  }

  /** Lets a file's errors go with it to another path. */
  move(from: string, to: string): void {
    const errors = this.#files.get(from);
    this.#files.delete(from);
    if (errors) this.#files.set(to, errors);
  }

  /** Drops those of a file that is gone. */
  forget(path: string): void {
    this.#files.delete(path);
  }

  /**
   * Takes in the outcome of a check.
   *
   * @param found Every error of each file that was checked, other people's included.
   * @param added Those among them that the latest writes introduced.
   */
  update(found: ReadonlyMap<string, FileErrors>, added: readonly Problem[]): void {
    const addedByFile = groupBy(added, ({ path }) => path);
    const nameOf = ({ line, message }: Omit<Problem, "path">) => `${line} ${message}`;
    for (const [path, now] of found) {
      const earlier = this.#files.get(path);
      const unrelated = new Set(earlier ? introduced(earlier, now) : now.errors);
      const fresh = new Set(addedByFile.get(path)?.map(nameOf));
      const errors = now.errors.filter((it) => !unrelated.has(it) || fresh.has(nameOf(it)));
      if (errors.length > 0) this.#files.set(path, { text: now.text, errors });
      else this.#files.delete(path);
    }
  }
}
