/**
 * Reads the text of a rewrite, and fits it to a file's indentation.
 *
 * @module
 */
import { indentUnit } from "../../text/indentation.ts";
import { SyntaxFailure } from "../failure.ts";
import { blanksAt } from "../offsets.ts";
import { findHoles } from "../pattern/holes.ts";
import { normalize } from "../pattern/normalize.ts";
import { countWhile } from "./shape.ts";

/** A rewrite, checked against its pattern. */
export interface Template {
  readonly text: string;
  /** The length of the whole words and symbols with which both it and the pattern start. */
  readonly head: number;
  /** The same for their ends. It may overlap `head`. */
  readonly tail: number;
  /** Whether it is the same kind of statement, so that an `else` after it means what it did. */
  readonly takesClauses: boolean;
}

/** A metavariable in a rewrite. Unlike in a pattern, it can be part of a word: `get$NAME`. */
export const REFERENCE = /\${1,3}([A-Z_][A-Z\d_]*)/g;

const LENGTH_LIMIT = 20_000;

const UNIT = /[\p{L}\p{N}_$]+|[-+*/%<>=!&|^~?.:]+|[^]/gu;

/** @throws {SyntaxFailure} `E_REWRITE` if `rewrite` uses what `pattern` does not capture. */
export function parseTemplate(pattern: string, rewrite: string): Template {
  const text = normalize(rewrite);
  checkReferences(pattern, text);
  const [old, fresh]: string[][] = [pattern, text].map((code) => code.match(UNIT) ?? []);
  const shared = () => {
    const differs = old.findIndex((unit, at) => unit !== fresh[at]);
    return (differs === -1 ? old : old.slice(0, differs)).join("").length;
  };
  const head = shared();
  old.reverse();
  fresh.reverse();
  return { text, head, tail: shared(), takesClauses: head > 0 && ending(pattern) === ending(text) };
}

/** A metavariable that is not filled in would be written out as it stands, so it is refused. */
function checkReferences(pattern: string, rewrite: string): void {
  if (rewrite.length > LENGTH_LIMIT) {
    throw new SyntaxFailure(
      "E_REWRITE",
      `The rewrite has over ${LENGTH_LIMIT} characters. Make it in several steps.`,
    );
  }
  const names = findHoles(pattern).map(({ name }) => name).filter(Boolean);
  for (const { name, from, to } of findHoles(rewrite)) {
    if (names.includes(name)) continue;
    throw new SyntaxFailure(
      "E_REWRITE",
      `The rewrite uses ${rewrite.slice(from, to)}, which the pattern does not capture. ` +
        (name === ""
          ? "Give it a name in both, such as $A or $$$ARGS."
          : `Use a name from the pattern; for a shell variable, write \${${name}}.`),
    );
  }
  // `$NAMEs` is `$NAME` and an "s". But `$A_id` is not `$A` and "_id", and `$Admin` may be PHP.
  for (const { 0: word, 1: name, 2: ending } of rewrite.matchAll(/\$([A-Z_][A-Z\d_]*)(\w*)/g)) {
    const isClear = names.includes(name) && (ending === "" || name.length > 1);
    const meant = names.find((each) => name.startsWith(each));
    if (
      isClear ||
      (meant === undefined && (ending !== "" || name.startsWith("_") || name === "GLOBALS"))
    ) continue;
    throw new SyntaxFailure(
      "E_REWRITE",
      `The rewrite uses ${word}, which the pattern does not capture. ` +
        (meant === undefined
          ? "Use a name from the pattern."
          : `Text cannot follow $${meant} directly, as it would be read as part of the name.`),
    );
  }
}

/** What closes `code` after its last metavariable, and how many steps its last line is indented. */
function ending(code: string): string {
  const closers = code.slice(findHoles(code).at(-1)?.to).replace(/[\s;]/g, "");
  const indent = blanksAt(code, code.lastIndexOf("\n") + 1);
  return `${closers} ${indent.length / (indentUnit(code)?.length ?? 1)}`;
}

/** Indents `template` in steps of `unit` instead of its own. */
export function restep(template: string, unit: string | undefined): string {
  const own = indentUnit(template);
  if (!unit || !own) return template;
  const isInString = stringTester(template);
  return template.replace(
    /(?<=\n)[ \t]+/g,
    (indent, at) => isInString(at) ? indent : indent.replaceAll(own, unit),
  );
}

/** Returns a function that tells whether an offset in a rewrite lies in a string of several lines. */
export function stringTester(template: string): (offset: number) => boolean {
  const quotes = [...template.matchAll(/`|"""|'''/g)].map(({ index }) => index);
  return (offset) => countWhile(quotes.length, (at) => quotes[at] < offset) % 2 === 1;
}

/** Removes a `$$$` that captured nothing, with the comma or the line that was there for it. */
export function dropReference(template: string, name: string): string {
  const hole = `\\$+${name}(?![A-Z\\d_])`;
  return template.replace(
    new RegExp(`\\n[ \\t]*${hole}[,;]?(?=\\n|$)|${hole}\\s*,\\s*|,\\s*${hole}|${hole}`, "g"),
    "",
  );
}

/** Gives a `$$$` that stands alone between brackets lines of its own, ending in `comma`. */
export function spreadReference(
  template: string,
  name: string,
  unit: string,
  comma: string,
): string {
  return template.replace(
    new RegExp(`([({[]) *(\\$+${name}) *([)}\\]])`, "g"),
    (_whole, open: string, hole: string, close: string, at: number) => {
      const line = template.lastIndexOf("\n", at) + 1;
      const indent = line === 0 ? "" : blanksAt(template, line);
      return `${open}\n${indent}${unit}${hole}${comma}\n${indent}${close}`;
    },
  );
}
