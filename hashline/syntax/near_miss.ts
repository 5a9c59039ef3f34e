import type { Workspace } from "../workspace.ts";
import { SyntaxFailure } from "./failure.ts";
import { loosen } from "./pattern/loosen.ts";
import { normalize } from "./pattern/normalize.ts";
import { Scan, type ScanOptions } from "./scan.ts";
import type { Syntax } from "./syntax.ts";

/**
 * The hint for a pattern that matches nothing: a looser one that does match, if there is any. It is
 * tried on the same files first, so that the hint is never a guess.
 */
export async function describeNearMiss(
  syntax: Syntax,
  workspace: Workspace,
  pattern: string,
  options: ScanOptions,
): Promise<string[]> {
  for (const { pattern: looser, cause } of loosen(normalize(pattern))) {
    try {
      const files = new Scan(syntax, workspace, looser, options)
        .run(async (source, signal) => (await syntax.find(source, looser, { signal }))[0]);
      for await (const [{ displayPath }, { line }] of files) {
        return [`${cause}. This pattern matches, as at ${displayPath}:${line}: ${looser}`];
      }
    } catch (error) {
      // The looser pattern may not parse.
      if (!(error instanceof SyntaxFailure)) throw error;
    }
  }
  return [];
}
