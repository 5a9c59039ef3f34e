import type { Check, Problem, WrittenFile } from "../../hooks.ts";
import { nameSome } from "../../name_some.ts";
import { SyntaxFailure } from "../failure.ts";
import { definitionOf } from "../languages/built_in.ts";
import type { Definition } from "../languages/definition.ts";
import { isUnparsedCode } from "../languages/unparsed.ts";
import type { Syntax } from "../syntax.ts";
import { excerptsOf } from "./excerpts.ts";

/** Unchecked files named in one result. */
const MAX_NAMED = 5;
/**
 * The characters of one write that get longer. They parse in moments, so all that can make them
 * late is a worker that is slow to start on a busy machine.
 */
const SMALL_LENGTH = 100_000;
const PATIENCE = 10;

/**
 * Reports the syntax errors that a workspace's writes introduce. It begins while the files are
 * being written, gives up `budgetMs` after that has ended, 1,000 by default, and names the files that
 * it could not check. Small files get ten times as long.
 */
export function syntaxCheck(
  syntax: Syntax,
  { budgetMs = 1000 }: { budgetMs?: number } = {},
): Check {
  const check: Check = async (files, outer, _removed, writing = Promise.resolve()) => {
    const [short, long] = [budgetMs, budgetMs * PATIENCE].map((ms) => startBudget(ms, writing));
    let allowance = SMALL_LENGTH;
    const unchecked: string[] = [];
    const found = await Promise.all(files.map(async (file) => {
      const { path, displayPath, before, after } = file;
      try {
        const language = syntax.languages.detect(path, after);
        if (!language) {
          if (isUnparsedCode(path)) unchecked.push(`${displayPath} (no parser)`);
          return [];
        }
        const isSmall = after.length <= allowance;
        if (isSmall) allowance -= after.length;
        const budget = isSmall ? long : short;
        const signal = AbortSignal.any(outer ? [outer, budget.signal] : [budget.signal]);
        const definition = definitionOf(language.name);
        if (await passesInPart(syntax, file, definition, signal)) return [];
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
    for (const budget of [short, long]) budget.release();
    const list = nameSome(unchecked.sort(), MAX_NAMED);
    return { problems: found.flat(), notices: list ? [`Syntax not checked: ${list}.`] : [] };
  };
  return Object.assign(check, { needsOnlyTexts: true });
}

/** A signal that aborts `ms` after `writing` has succeeded, or as soon as that fails. */
function startBudget(
  ms: number,
  writing: Promise<unknown>,
): { signal: AbortSignal; release(): void } {
  const controller = new AbortController();
  const abort = () => controller.abort();
  const timer = writing.then(() => setTimeout(abort, ms), () => void abort());
  return { signal: controller.signal, release: () => void timer.then(clearTimeout) };
}

/** Whether the excerpts of a long file show that a change did no harm. */
async function passesInPart(
  syntax: Syntax,
  file: WrittenFile,
  definition: Definition,
  signal: AbortSignal,
): Promise<boolean> {
  const parses = async (text: string) =>
    (await syntax.check({ path: file.path, text }, "", { signal })).length === 0;
  for (const from of ["declarations", "file"] as const) {
    const excerpts = excerptsOf(file, definition, from);
    if (!excerpts) return false;
    // Side by side, the two would start a second worker, which costs far more than either does.
    const [old, fresh] = excerpts;
    if (await parses(old)) return await parses(fresh);
    // Thinning all of so long a file would hold the caller's thread for most of the budget.
    if (file.after.length > syntax.maxLength) break;
  }
  return false;
}

function reasonOf(error: unknown): string {
  if (!(error instanceof SyntaxFailure)) return "out of time";
  if (error.code === "E_GRAMMAR") return "its grammar did not load";
  return error.code === "E_TOO_LARGE" ? "too large" : "parser failed";
}
