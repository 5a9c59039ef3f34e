import type { Diagnostic } from "vscode-languageserver-protocol";
import { diffLines, type LineChange } from "./_line_diff.ts";
import { rowFinder } from "./_positions.ts";

/** A diagnostic on a row. */
export interface Placed {
  /** From 1. */
  line: number;
  /** The message, with its code. */
  message: string;
}

/** A text and its errors. */
export interface FileErrors {
  text: string;
  errors: readonly Placed[];
}

/** Puts diagnostics on the rows of the text that they were computed for, in order. */
export function place(items: readonly Diagnostic[], text: string, breaks: RegExp): Placed[] {
  if (items.length === 0) return [];
  const rowOf = rowFinder(text, breaks);
  return items.map((item) => ({ line: rowOf(item.range.start), message: describe(item) }))
    .sort((a, b) => a.line - b.line);
}

/** A diagnostic in one line of bounded length. */
export function describe({ message, code, severity }: Diagnostic): string {
  const text = (typeof message === "string" ? message : message.value).replace(/\s+/g, " ").trim();
  const short = text.length > 400 ? `${text.slice(0, 400).replace(/\p{Surrogate}$/u, "")}…` : text;
  return `${severity === 2 ? "warning: " : ""}${short}${code ? ` [${code}]` : ""}`;
}

/**
 * The errors of the later text that the earlier one did not have.
 *
 * An error is old if the same message stood on the same line, in the stretch that the line
 * replaced, or on an equal line that has moved. Each old error accounts for one new one.
 */
export function introduced(
  before: FileErrors,
  after: FileErrors,
): Placed[] {
  if (before.errors.length === 0) return [...after.errors];
  const [old, fresh] = [before.text.split(/\r?\n/), after.text.split(/\r?\n/)];
  const changes = diffLines(old, fresh);
  const keys: ((error: Placed, side: "old" | "new") => string)[] = [
    ({ line, message }, side) => `${spot(changes, side, line - 1)} ${message}`,
    ({ line, message }, side) => `${(side === "old" ? old : fresh)[line - 1]?.trim()} ${message}`,
  ];
  let [gone, come] = [[...before.errors], [...after.errors]];
  for (const key of keys) {
    const unmatched = new Map<string, Placed[]>();
    for (const error of gone) {
      const name = key(error, "old");
      if (!unmatched.get(name)?.push(error)) unmatched.set(name, [error]);
    }
    come = come.filter((error) => !unmatched.get(key(error, "new"))?.pop());
    gone = [...unmatched.values()].flat();
  }
  return come;
}

/** Names a line alike in both texts: by the change that holds it, or by its earlier index. */
function spot(changes: readonly LineChange[], side: "old" | "new", index: number): string {
  const at = changes.findLastIndex((change) => change[`${side}Start`] <= index);
  const change = changes[at];
  if (!change) return `line ${index}`;
  const end = change[`${side}End`];
  return index < end ? `change ${at}` : `line ${index - end + change.oldEnd}`;
}
