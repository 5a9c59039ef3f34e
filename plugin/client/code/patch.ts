/**
 * Reads a page of git's unified patch.
 *
 * @module
 */
import type { Hunk } from "./line.ts";

/** Where a file's hunks are among the lines of a page. */
export interface PatchPart {
  path: string;
  start: number;
  end: number;
  modeChange?: { from: string; to: string };
}

const RANGE = /^@(@+) -(\d+)[^+]*\+(\d+)\S* @+ ?(.*)/;
const ESCAPES: Record<string, string> = { t: "\t", n: "\n", r: "\r" };

/** Parses one file's hunks. Lines before the first range get no numbers. */
export function parseHunks(lines: readonly string[]): Hunk[] {
  // A combined diff has a column of signs for each parent.
  let columns = 1;
  const hunks: Hunk[] = [];
  for (const line of lines) {
    const range = RANGE.exec(line);
    if (range) {
      columns = range[1].length;
      const oldLine = columns === 1 ? Number(range[2]) : 0;
      hunks.push({ oldLine, newLine: Number(range[3]), heading: range[4], lines: [] });
    } else if (/^[-+ ]/.test(line)) {
      if (hunks.length === 0) hunks.push({ oldLine: 0, newLine: 0, lines: [] });
      hunks.at(-1)!.lines.push((line.slice(0, columns).trim()[0] ?? " ") + line.slice(columns));
    } else if (line[0] === "\\" && hunks.length > 0) {
      const hunk = hunks.at(-1)!;
      (hunk.details ??= {})[hunk.lines.length - 1] = { ending: "none" };
    }
  }
  return hunks.map(withoutCarriageReturns);
}

/** Takes each CR off its line. Where changed lines end in both ways, each says in which. */
function withoutCarriageReturns(hunk: Hunk): Hunk {
  const details = { ...hunk.details };
  const changed = [...hunk.lines.entries()]
    .filter(([index, line]) => line[0] !== " " && !details[index])
    .map(([index, line]) => [index, line.endsWith("\r") ? "CRLF" : "LF"] as const);
  if (new Set(changed.map(([, ending]) => ending)).size > 1) {
    for (const [index, ending] of changed) details[index] = { ending };
  }
  return { ...hunk, details, lines: hunk.lines.map((line) => line.replace(/\r$/, "")) };
}

/**
 * Finds the files by git's headings, for data that does not list them, as that of 0.1.0.
 *
 * @param continues The file that the page starts in the middle of, if it does.
 */
export function splitPatch(lines: readonly string[], continues: string | null): PatchPart[] {
  const parts: PatchPart[] = continues === null ? [] : [{ path: continues, start: 0, end: 0 }];
  let isHeading = continues === null;
  for (const [index, line] of lines.entries()) {
    if (line.startsWith("diff --")) {
      // A name may itself hold " b/", so first try whether both sides are the same.
      const same = /^diff --git "?a\/(.*?)"? ("?b\/\1"?)$/.exec(line)?.[2];
      const path = unquote(same ?? / ("?b\/.*)/.exec(line)?.[1] ?? line.replace(/^\S+ \S+ /, ""));
      parts.push({ path, start: index, end: index });
      isHeading = true;
    }
    const part = parts.at(-1);
    if (!part) continue;
    isHeading &&= !RANGE.test(line);
    part.end = index + 1;
    if (!isHeading) continue;
    part.start = index + 1;
    if (line.startsWith("new mode ")) {
      part.modeChange = { from: lines[index - 1].slice(-6), to: line.slice(-6) };
    }
    if (/^\+\+\+ "?b\//.test(line)) part.path = unquote(line.slice(4).replace(/\t$/, ""));
  }
  return parts;
}

function unquote(name: string): string {
  const plain = name[0] !== '"' ? name : name.slice(1, -1).replace(
    /\\(\d{3}|.)/g,
    (_, code: string) => code[1] ? String.fromCharCode(parseInt(code, 8)) : ESCAPES[code] ?? code,
  );
  return plain.replace(/^b\//, "");
}
