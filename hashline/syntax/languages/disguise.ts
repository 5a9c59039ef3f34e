/**
 * Respells valid code that a grammar rejects, so that the check does not warn of it. Every offset
 * and line stays where it was.
 *
 * @module
 */

/** Code to respell, and what to put in its place: a text of the same length. */
export type Disguise = readonly [
  pattern: RegExp,
  respell: (code: string) => string,
  /** If given, it applies only to files whose path fits. */
  paths?: RegExp,
];

/** Respells `code` as spaces. */
export function asBlank(code: string): string {
  return code.replace(/[^\r\n]/g, " ");
}

/** Respells `code` as one name. */
export function asName(code: string): string {
  return "x".repeat(code.length);
}

/** The `text` of the file at `path`, as its grammar can read it. */
export function disguise(disguises: readonly Disguise[], path: string, text: string): string {
  for (const [pattern, respell, paths] of disguises) {
    if (!paths || paths.test(path)) text = text.replace(pattern, respell);
  }
  return text;
}
