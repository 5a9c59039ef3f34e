/** Small pieces of the messages. */
import type { Bounded, Commit } from "./types.ts";

/** How many items a message names before it counts the rest. */
const NAMED = 20;

/** Such as "1 file" or "2 files". */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * Quotes a path as a JSON string if it could otherwise be misread in a list.
 *
 * @example Usage
 * ```ts
 * import assert from "node:assert/strict";
 *
 * assert.equal(quotePath("my notes.md"), "my notes.md");
 * assert.equal(quotePath("two\nlines"), '"two\\nlines"');
 * ```
 *
 * @param path A path from a result.
 * @returns The path, quoted if need be.
 */
export function quotePath(path: string): string {
  return /[\p{Cc}\u2028\u2029]|^[\s"]|[\s:]$|, | -> /u.test(path) ? JSON.stringify(path) : path;
}

/** Paths for a sentence. */
export function namePaths(paths: readonly string[], total = paths.length): string {
  const named = paths.slice(0, NAMED).map(quotePath);
  return named.join(", ") + (total > named.length ? ` and ${total - named.length} more` : "");
}

/** Commits, one to a line. */
export function nameCommits({ items, total }: Bounded<Commit>): string {
  const lines = items.slice(0, NAMED).map((commit) =>
    `${commit.shortHash} ${commit.subject} (${commit.author})`
  );
  if (total > lines.length) lines.push(`and ${total - lines.length} more`);
  return lines.join("\n");
}
