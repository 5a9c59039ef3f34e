import type { Outliner } from "../../hooks.ts";
import type { Document } from "../../text/document.ts";
import type { Source, Syntax } from "../syntax.ts";

/**
 * Serves a workspace's reads with `outline` and `symbol`.
 *
 * @example Usage
 * ```ts ignore
 * const syntax = new Syntax();
 * const workspace = new Workspace({ outliner: outliner(syntax), checks: [syntaxCheck(syntax)] });
 * await workspace.read("server.go", { symbol: "Server.Start" });
 * ```
 */
export function outliner(syntax: Syntax): Outliner {
  return (document, signal) => syntax.outline(toSource(document), { signal });
}

/** Tells a workspace which lines of a file begin inside a string, and so must not be indented. */
export function stringFinder(
  syntax: Syntax,
): (document: Document, signal?: AbortSignal) => Promise<number[] | undefined> {
  return (document, signal) => syntax.linesInStrings(toSource(document), { signal });
}

function toSource({ displayPath, text, content }: Document): Source {
  return { path: displayPath, text, hash: content.hash };
}
