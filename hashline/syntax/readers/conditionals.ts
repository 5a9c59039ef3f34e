/**
 * `#if` and its kin, which can cut code at any token. This is all the preprocessing that C# has.
 *
 * @module
 */
import type { ErrorSpan, Suspect } from "./reader.ts";

const DIRECTIVE = /^\s*#\s*(\w*)(.*)/;

/** A text with one branch of each conditional, and without directives. Lines keep their numbers. */
export interface Variant {
  readonly text: string;
  /** The lines of the directives that have no partner. */
  readonly unpaired: readonly ErrorSpan[];
}

/** Keeps the first branch of each conditional, or its `#else` where it has one. */
export function chooseBranches(text: string, choice: "first" | "else"): Variant {
  const lines = text.split("\n");
  const unpaired: ErrorSpan[] = [];
  const report = (at: number, message: string) =>
    unpaired.push({ line: at + 1, endLine: at + 1, message });
  /** For each open conditional, the lines on which its branches start. */
  const open: { starts: number[]; chosen: number }[] = [];
  /** How many dropped branches start on each line, less how many end there. */
  const dropped = new Int32Array(lines.length);
  for (let at = 0; at < lines.length; at++) {
    const [, word, rest] = DIRECTIVE.exec(lines[at]) ?? [];
    if (word === undefined) continue;
    const current = open.at(-1);
    if (word.startsWith("if")) {
      open.push({ starts: [at], chosen: /^\s*(0|false)\b/.test(rest) ? 1 : 0 });
    } else if (/^(el|endif)/.test(word) && !current) report(at, `unexpected #${word}`);
    else if (current && word.startsWith("el")) {
      if (word === "else" && choice === "else") current.chosen = current.starts.length;
      current.starts.push(at);
    } else if (current && word === "endif") {
      current.starts.forEach((start, branch) => {
        if (branch === current.chosen) return;
        dropped[start]++;
        dropped[current.starts[branch + 1] ?? at]--;
      });
      open.pop();
    }
    while (/\\\r?$/.test(lines[at]) && at + 1 < lines.length) lines[at++] = "";
    lines[at] = "";
  }
  for (const { starts } of open) report(starts[0], "missing #endif");
  let depth = 0;
  const kept = lines.map((line, at) => {
    depth += dropped[at];
    return depth > 0 ? "" : line;
  });
  return { text: kept.join("\n"), unpaired };
}

/** The errors that are still there when the conditionals are decided, one way or the other. */
export function confirm({ text, errors, errorsIn }: Suspect): ErrorSpan[] {
  if (!/^[ \t]*#[ \t]*if/m.test(text)) return [...errors];
  const first = errorsIn(chooseBranches(text, "first").text);
  return first.length > 0 ? first : errorsIn(chooseBranches(text, "else").text);
}
