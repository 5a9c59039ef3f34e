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

/** The grammar's errors from the first that Babel finds too. */
export function confirm({ path, text, language, errors }: Suspect): ErrorSpan[] {
  const plugins = [...PROPOSALS];
  if (language !== "typescript") plugins.push("jsx");
  if (language === "javascript") plugins.push("flow");
  else plugins.push(["typescript", { dts: /\.d\.[cm]?ts$/.test(path) }]);
  let first: ParseError | undefined;
  try {
    const file = parse(text, {
      plugins,
      sourceType: "unambiguous",
      errorRecovery: true,
      attachComment: false,
      allowReturnOutsideFunction: true,
      allowUndeclaredExports: true,
    });
    // Much that Babel reads past is no syntax error, such as a name that is declared twice.
    first = file.errors?.find(({ loc, reasonCode }) =>
      reasonCode === "MissingSemicolon" || errors.some((error) => isNear(error, loc.line))
    );
  } catch (error) {
    if (!(error instanceof SyntaxError)) return [...errors];
    first = error as unknown as ParseError;
  }
  if (!first) return [];
  const { line } = first.loc;
  const rest = errors.filter(({ endLine }) => endLine >= line - 1);
  if (rest.length > 0 && isNear(rest[0], line)) return rest;
  const message = (first as unknown as Error).message.replace(/ \(\d+:\d+\)$/, "");
  return [errorAt(line, message), ...rest];
}
