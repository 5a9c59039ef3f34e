/**
 * Which files a tool call is about.
 *
 * @module
 */
import { isMarkdown } from "../../../tools/tables/settings.ts";

const PATH_ARGUMENTS = ["file_path", "path", "file", "files", "paths", "target"];

/** Longer than any file system allows. */
const MAX_PATH_LENGTH = 32_767;

/**
 * The Markdown files that a call's arguments name, each once.
 *
 * Only the path arguments are read. Each may be a string or a list, and a list's objects are read
 * by the same names, so `files: [{ path, content }]` gives its paths and never its content.
 */
export function markdownPaths(args: unknown, extensions: readonly string[]): string[] {
  const paths = pathValues(args).flatMap((value) =>
    typeof value === "object" ? pathValues(value) : value
  );
  return [...new Set(paths.filter(isPath))].filter((path) => isMarkdown(path, extensions));
}

function pathValues(holder: unknown): unknown[] {
  if (typeof holder !== "object" || holder === null) return [];
  return PATH_ARGUMENTS.flatMap((name) => (holder as Record<string, unknown>)[name]);
}

/** Some tools use `file` or `target` for text, which gives itself away by its length or lines. */
function isPath(value: unknown): value is string {
  return typeof value === "string" && value.length <= MAX_PATH_LENGTH && !/[\r\n]/.test(value);
}

/**
 * The files that a call of the host's `apply_patch` leaves, each with the path that held its text
 * before. The two differ for a file that the patch moves.
 */
export function patchedPaths(args: unknown): Map<string, string> {
  const { input }: { input?: unknown } = Object(args);
  const sources = new Map<string, string>();
  const headers = /^\*\*\* (?:Add|Update) File: (.+)(?:\r?\n\*\*\* Move to: (.+))?/gm;
  for (const [, path, movedTo = path] of String(input).matchAll(headers)) {
    sources.set(movedTo.trim(), path.trim());
  }
  return sources;
}
