/**
 * The scripts in a Vue or Svelte file. Each is handled as a text of its own, so that no match or
 * rewrite can reach the markup, and what is found is then moved to its place in the file.
 *
 * @module
 */
import type { Verdict } from "./check/introduced_errors.ts";
import { definitionOf } from "./languages/built_in.ts";
import type { Script } from "./languages/definition.ts";
import { hasGrammar, type Language, type Languages } from "./languages/languages.ts";
import { lineFinder } from "./offsets.ts";

/** A script, cut out of its file. */
export interface CutScript extends Script {
  /** It alone, to be parsed. */
  readonly source: { readonly path: string; readonly text: string; readonly language: string };
  /** What to add to a line of `source` to get the file's. */
  readonly linesAbove: number;
  /** Whether a grammar for its language is in use. */
  readonly isParsed: boolean;
}

/** The scripts of a file, or `undefined` if its language is not one that holds scripts. */
export function cutScripts(
  { path, text }: { path: string; text: string },
  language: Language | undefined,
  languages: Languages,
): CutScript[] | undefined {
  if (!language || hasGrammar(language)) return undefined;
  const lineAt = lineFinder(text);
  return definitionOf(language.name).findScripts?.(text).map((script) => ({
    ...script,
    source: { path, text: text.slice(script.start, script.end), language: script.language },
    linesAbove: lineAt(script.start) - 1,
    isParsed: languages.all.some((each) => each.name === script.language && hasGrammar(each)),
  }));
}

/** Moves what was found in a script to its place in the file, by the usual names of the fields. */
export function inFile<Found extends object>(found: Found, script: CutScript): Found {
  const { start, linesAbove } = script;
  const shifts = {
    start,
    end: start,
    line: linesAbove,
    endLine: linesAbove,
    commentLine: linesAbove,
  };
  const moved = { ...found } as Record<string, number>;
  for (const [field, shift] of Object.entries(shifts)) if (field in moved) moved[field] += shift;
  return moved as Found;
}

/** Runs `find` on each script that can be parsed, and lists the results as the file's. */
export async function inScripts<Found extends object>(
  scripts: readonly CutScript[],
  find: (source: CutScript["source"]) => Promise<readonly Found[] | undefined>,
): Promise<Found[]> {
  const found = await Promise.all(
    scripts.filter(({ isParsed }) => isParsed).map(async (script) =>
      (await find(script.source) ?? []).map((each) => inFile(each, script))
    ),
  );
  return found.flat();
}

/** All of a component but its scripts, their tags and the space around those. */
export function markupOf(text: string, scripts: readonly Script[]): string {
  let markup = "";
  let from = 0;
  for (const { start, end } of scripts) {
    markup += text.slice(from, text.lastIndexOf("<script", start)).trim();
    from = text.indexOf(">", end) + 1 || text.length;
  }
  return markup + text.slice(from).trim();
}

/** Checks each script against its earlier text: an equal script, or else the one in its place. */
export async function judgeScripts(
  scripts: readonly CutScript[],
  earlier: readonly CutScript[],
  judge: (source: CutScript["source"], before: string) => Promise<Verdict>,
): Promise<Verdict> {
  const unchanged = new Set(earlier.map(({ source }) => source.language + source.text));
  const problems = [];
  let unchecked: string | undefined;
  for (const [at, script] of scripts.entries()) {
    const { source, language } = script;
    if (unchanged.has(language + source.text)) continue;
    if (!script.isClosed) problems.push(inFile({ line: 1, message: "missing </script>" }, script));
    else if (!script.isParsed) unchecked = `no parser for its ${language} script`;
    else {
      const before = earlier[at]?.language === language ? earlier[at].source.text : "";
      problems.push(...(await judge(source, before)).problems.map((each) => inFile(each, script)));
    }
  }
  return { problems, unchecked };
}
