/**
 * Splits a page of git's unified patch into files and hunks.
 *
 * @module
 */
import type { Hunk } from "./line.ts";

/** One file's part of a page. */
export interface PatchFile {
  path: string;
  hunks: Hunk[];
  /** Git's header lines that the hunks do not repeat, such as a change of mode. */
  remarks: string[];
}

const ESCAPES: Record<string, string> = { t: "\t", n: "\n", r: "\r" };

/** Parses a page, which starts in the middle of the file `continues` if that is given. */
export function parsePatch(patch: string, continues: string | null): PatchFile[] {
  const files: PatchFile[] = [];
  let hunk: Hunk | undefined;
  let isHeader = continues === null;
  const start = (path: string) => files.push({ path, hunks: [], remarks: [] });
  // The diff of a file in conflict has a column of signs for each parent.
  let columns = 1;
  for (const line of patch.split(/\r?\n/)) {
    if (line === "") continue;
    if (line.startsWith("diff --")) {
      // A name may itself hold " b/", so first try whether both sides are the same.
      const same = /^diff --git "?a\/(.*?)"? ("?b\/\1"?)$/.exec(line)?.[2];
      start(unquote(same ?? / ("?b\/.*)/.exec(line)?.[1] ?? line.replace(/^\S+ \S+ /, "")));
      [hunk, isHeader] = [undefined, true];
      continue;
    }
    if (files.length === 0) start(continues ?? "");
    const file = files.at(-1)!;
    const range = /^@(@+) -(\d+)[^+]*\+(\d+)\S* @+ ?(.*)/.exec(line);
    if (range) {
      columns = range[1].length;
      const oldLine = columns === 1 ? Number(range[2]) : 0;
      hunk = { oldLine, newLine: Number(range[3]), heading: range[4], lines: [] };
      file.hunks.push(hunk);
      isHeader = false;
    } else if (isHeader) {
      if (/^\+\+\+ "?b\//.test(line)) file.path = unquote(line.slice(4).replace(/\t$/, ""));
      else if (/^(old mode|new mode|Submodule)/.test(line)) file.remarks.push(line);
    } else if (/^[-+ ]/.test(line) || hunk && line[0] === "\\") {
      if (!hunk) file.hunks.push(hunk = { oldLine: 0, newLine: 0, lines: [] });
      hunk.lines.push((line.slice(0, columns).trim()[0] ?? " ") + line.slice(columns));
    } else file.remarks.push(line);
  }
  return files;
}

function unquote(name: string): string {
  const plain = name[0] !== '"' ? name : name.slice(1, -1).replace(
    /\\(\d{3}|.)/g,
    (_, code: string) => code[1] ? String.fromCharCode(parseInt(code, 8)) : ESCAPES[code] ?? code,
  );
  return plain.replace(/^b\//, "");
}
