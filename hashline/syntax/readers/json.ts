/**
 * JSON and notebooks, as VS Code reads them.
 *
 * @module
 */
import { printParseErrorCode, visit } from "jsonc-parser";
import { lineFinder } from "../offsets.ts";
import { errorAt, type ErrorSpan, joinRuns } from "./reader.ts";

/** JSON files whose readers allow a comma after the last item. */
const LENIENT_JSON =
  /\.jsonc$|(^|[\\/])([tj]sconfig[^\\/]*|deno|devcontainer|\.eslintrc|\.vscode[\\/][^\\/]+)\.json$/;

/** Lists the errors. Comments are allowed, except in a notebook. */
export function findErrors(text: string, path: string): ErrorSpan[] {
  const lineAt = lineFinder(text);
  const errors: ErrorSpan[] = [];
  let lastComma = 0;
  visit(text, {
    onSeparator(character, offset) {
      if (character === ",") lastComma = offset;
    },
    onError(code, offset) {
      const name = printParseErrorCode(code);
      // The parser misses a value at the closing bracket, but the line to change is the comma's.
      const isTrailing = /[\]}]/.test(text[offset]) &&
        /^(Value|PropertyName)Expected$/.test(name) &&
        /^,\s*$/.test(text.slice(Math.max(lastComma, offset - 200), offset));
      errors.push(
        isTrailing
          ? errorAt(lineAt(lastComma), "trailing comma")
          : errorAt(lineAt(offset), name.replace(/\B(?=[A-Z])/g, " ").toLowerCase()),
      );
    },
  }, {
    allowEmptyContent: true,
    allowTrailingComma: LENIENT_JSON.test(path),
    disallowComments: /\.ipynb$/i.test(path),
  });
  return joinRuns(errors);
}
