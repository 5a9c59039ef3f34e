/** Small pieces of the messages. */
import type { Bounded, Commit } from "./types.ts";

/** How many paths a message names before it counts the rest. */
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

/** The paths of a list, for a sentence. */
export function nameAllPaths({ items, total }: Pick<Bounded<string>, "items" | "total">): string {
  const rest = total > items.length ? ` and ${total - items.length} more` : "";
  return items.map(quotePath).join(", ") + rest;
}

/** The first few of some paths, for a sentence. */
export function namePaths(paths: readonly string[]): string {
  return nameAllPaths({ items: paths.slice(0, NAMED), total: paths.length });
}

/** Commits, by default one to a line. */
export function nameCommits({ items, total }: Bounded<Commit>, separator = "\n"): string {
  const lines = items.map(({ shortHash, subject, author }) =>
    `${shortHash} ${subject} (${author})`
  );
  if (total > lines.length) lines.push(`and ${total - lines.length} more`);
  return lines.join(separator);
}
