import { relative, sep } from "node:path";
import ignore from "ignore";
import type { DocumentSelector, GlobPattern } from "vscode-languageserver-protocol";
import { toPath } from "./positions.ts";

/** Whether a server's selector takes a local file of this language. */
export function selects(selector: DocumentSelector, path: string, languageId?: string): boolean {
  return selector.some((filter) => {
    if (typeof filter === "string") return filter === languageId;
    if ("notebook" in filter) return false;
    const { language = "*", scheme = "file", pattern } = filter;
    return (language === "*" || language === languageId) && scheme === "file" &&
      (pattern === undefined || matchesGlob(pattern, path));
  });
}

/** The protocol's globs are those of `.gitignore`, with braces. */
export function matchesGlob(glob: GlobPattern, path: string): boolean {
  const { pattern, baseUri } = typeof glob === "string" ? { pattern: glob, baseUri: "" } : glob;
  const base = toPath(typeof baseUri === "string" ? baseUri : baseUri.uri);
  const name = (base ? relative(base, path) : path).replaceAll(sep, "/").replace(/^(\w:)?\/+/, "");
  if (!ignore.isPathValid(name)) return false;
  const patterns = expandBraces(pattern).map((each) => each.replace(/^\w:/, ""));
  return ignore().add(patterns).ignores(name);
}

/** `*.{ts,js}` gives `*.ts` and `*.js`. */
function expandBraces(pattern: string): string[] {
  const braces = /\{([^{}]*)\}/.exec(pattern);
  if (!braces) return [pattern];
  const [head, tail] = [
    pattern.slice(0, braces.index),
    pattern.slice(braces.index + braces[0].length),
  ];
  return braces[1].split(",").flatMap((choice) => expandBraces(head + choice + tail));
}
