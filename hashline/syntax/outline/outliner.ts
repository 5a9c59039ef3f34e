import type { Outliner } from "../../hooks.ts";
import type { Syntax } from "../syntax.ts";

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
  return ({ displayPath, text }, signal) => syntax.outline({ path: displayPath, text }, { signal });
}
