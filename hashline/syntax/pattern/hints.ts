/**
 * Says why a pattern cannot be used.
 *
 * @module
 */
import { SyntaxFailure } from "../failure.ts";
import { findHoles } from "./holes.ts";

const LENGTH_LIMIT = 2000;
const HOLE_LIMIT = 40;
const CLOSERS: Record<string, string> = { "(": ")", "[": "]", "{": "}" };

/** @throws {SyntaxFailure} `E_PATTERN` if `pattern` can be of no use in any language. */
export function checkPatternText(pattern: string): void {
  const holes = findHoles(pattern);
  let fault: string | undefined;
  if (pattern === "") fault = "is empty. Give a piece of code, such as log($$$ARGS).";
  else if (pattern.length > LENGTH_LIMIT || holes.length > HOLE_LIMIT) {
    fault = `has over ${LENGTH_LIMIT} characters or ${HOLE_LIMIT} metavariables. ` +
      "Put $$$ for the parts that do not matter.";
  } else if (holes[0]?.dollars === 3 && holes[0].to - holes[0].from === pattern.length) {
    fault = "is only a $$$, which stands for part of a list. Put it in one, as in f($$$ARGS).";
  }
  if (fault) throw new SyntaxFailure("E_PATTERN", `The pattern ${fault}`);
}

/** The error for a pattern that does not parse in `language`, though it may in `others`. */
export function explainBadPattern(
  pattern: string,
  language: string,
  others: readonly string[] = [],
): SyntaxFailure {
  const elsewhere = others.length === 0
    ? ""
    : ` It does parse as ${others.join(", ")}, with no match; pass language if you meant that.`;
  return new SyntaxFailure(
    "E_PATTERN",
    `The pattern does not parse as ${language}. ${hintFor(pattern)}${elsewhere}`,
  );
}

function hintFor(pattern: string): string {
  const code = pattern.replace(/"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])*'|`[^`]*`/g, "_");
  if (/\\[wsdb.(]|\.\*|\.\+/.test(code)) {
    return "It is code, not a regular expression: write $A for any one node, or use grep.";
  }
  const expected: string[] = [];
  for (const [bracket] of code.matchAll(/[()[\]{}]/g)) {
    if (bracket in CLOSERS) expected.push(CLOSERS[bracket]);
    else if (expected.at(-1) === bracket) expected.pop();
    else if (expected.length === 0) return `Remove the extra "${bracket}".`;
    else break;
  }
  if (code.includes('"')) return "Close its string.";
  if (expected.length > 0) return `Add the missing "${expected.at(-1)}".`;
  if (/\.\.\.\s*[),}\]]/.test(code)) return 'Write $$$, not "...", for any run of nodes.';
  if (/^\??\./.test(code)) return `Start with the object, as in $A${pattern.slice(0, 40)}.`;
  return "Write whole statements or a whole expression, with $A (upper case) for one node and " +
    "$$$A for any number.";
}
