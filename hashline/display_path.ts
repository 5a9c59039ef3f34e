import { isAbsolute, relative, sep } from "node:path";

/** Shortens an absolute path that lies inside `root` to a relative one with forward slashes. */
export function toDisplayPath(root: string, path: string): string {
  const inner = relative(root, path);
  const parts = inner.split(sep);
  return parts[0] === ".." || isAbsolute(inner) ? path : parts.join("/") || ".";
}
