import type { Check, Problem } from "../../hooks.ts";
import { nameSome } from "../../name_some.ts";
import { SyntaxFailure } from "../failure.ts";
import { definitionOf } from "../languages/built_in.ts";
import { isUnparsedCode } from "../languages/unparsed.ts";
import type { Syntax } from "../syntax.ts";
import { changedDeclarations } from "./excerpts.ts";

/** Unchecked files named in one result. */
const MAX_NAMED = 5;

/**
 * Reports the syntax errors that a workspace's writes introduce. It never takes longer than
 * `budgetMs`, 1,000 by default, and names the files that it could not check.
 */
export function syntaxCheck(
  syntax: Syntax,
  { budgetMs = 1000 }: { budgetMs?: number } = {},
): Check {
  return async (files, outer) => {
    const budget = new AbortController();
    const timer = setTimeout(() => budget.abort(), budgetMs);
    const unchecked: string[] = [];
    const found = await Promise.all(files.map(async (file) => {
      const { path, displayPath, before, after } = file;
      const signal = AbortSignal.any(outer ? [outer, budget.signal] : [budget.signal]);
      try {
        const language = syntax.languages.detect(path, after);
        if (!language) {
          if (isUnparsedCode(path)) unchecked.push(`${displayPath} (no parser)`);
          return [];
        }
        const definition = definitionOf(language.name);
        const excerpts = changedDeclarations(file, definition);
        const verdicts = excerpts?.map((text) => syntax.check({ path, text }, "", { signal }));
        if (verdicts && (await Promise.all(verdicts)).flat().length === 0) return [];
        const verdict = await syntax.judge({ path, text: after }, before, { signal });
        if (verdict.unchecked) unchecked.push(`${displayPath} (${verdict.unchecked})`);
        return verdict.problems.map(({ line, message }): Problem => (
          { path, line, message: `syntax: ${message}`, ...!definition.isData && { isGuess: true } }
        ));
      } catch (error) {
        unchecked.push(`${displayPath} (${reasonOf(error)})`);
        return [];
      }
    }));
    clearTimeout(timer);
    const list = nameSome(unchecked.sort(), MAX_NAMED);
    return { problems: found.flat(), notices: list ? [`Syntax not checked: ${list}.`] : [] };
  };
}

function reasonOf(error: unknown): string {
  if (!(error instanceof SyntaxFailure)) return "out of time";
  if (error.code === "E_GRAMMAR") return "its grammar did not load";
  return error.code === "E_TOO_LARGE" ? "too large" : "parser failed";
}
