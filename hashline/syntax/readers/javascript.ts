/**
 * Babel's opinion of JavaScript and TypeScript, which it keeps up with better than the grammars.
 *
 * @module
 */
import { parse, type ParseError, type ParserPlugin } from "@babel/parser";
import { errorAt, type ErrorSpan, isNear, type Suspect } from "./reader.ts";

const PROPOSALS: ParserPlugin[] = [
  "decorators",
  "decoratorAutoAccessors",
  "deferredImportEvaluation",
  "deprecatedImportAssert",
  "exportDefaultFrom",
  "sourcePhaseImports",
];

/** The grammar's errors from the first that Babel finds too; or, given none, all of Babel's. */
export function confirm(suspect: Suspect): ErrorSpan[] {
  const { text, errors } = suspect;
  const found = runBabel(suspect);
  if (!found) return [...errors];
  if (errors.length === 0) return found.errors.map((error) => describe(error, text));
  // Much that Babel reads past is no syntax error, such as a name that is declared twice.
  const first = found.errors.find(({ loc, reasonCode }) =>
    found.hasStopped || reasonCode === "MissingSemicolon" ||
    errors.some((error) => isNear(error, loc.line))
  );
  if (!first) return [];
  const { line } = first.loc;
  const rest = errors.filter(({ endLine }) => endLine >= line - 1);
  return rest.length > 0 && isNear(rest[0], line) ? rest : [describe(first, text), ...rest];
}

/** The errors that Babel read past, or the one at which it stopped; undefined if it failed. */
function runBabel(
  { path, text, language }: Suspect,
): { errors: ParseError[]; hasStopped: boolean } | undefined {
  const plugins = [...PROPOSALS];
  if (language !== "typescript") plugins.push("jsx");
  if (language === "javascript") plugins.push("flow");
  else plugins.push(["typescript", { dts: /\.d\.[cm]?ts$/.test(path) }]);
  try {
    const { errors } = parse(text, {
      plugins,
      sourceType: "unambiguous",
      errorRecovery: true,
      attachComment: false,
      allowReturnOutsideFunction: true,
      allowUndeclaredExports: true,
    });
    return { errors: errors ?? [], hasStopped: false };
  } catch (error) {
    if (!(error instanceof SyntaxError)) return undefined;
    return { errors: [error as unknown as ParseError], hasStopped: true };
  }
}

function describe(error: ParseError, text: string): ErrorSpan {
  const { line, index: start } = error.loc;
  const message = (error as unknown as Error).message.replace(/ \(\d+:\d+\)$/, "");
  const length = /^[\p{L}\p{N}_$]+/u.exec(text.slice(start, start + 200))?.[0].length ?? 1;
  return {
    ...errorAt(line, message),
    stretch: { start, end: Math.min(start + length, text.length) },
  };
}
