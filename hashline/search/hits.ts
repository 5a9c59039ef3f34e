/**
 * Finds one page of matching lines with ripgrep.
 *
 * A search with few hits takes one run. One with many is stopped early and counted per file
 * instead, and only the files on the page are searched in full, so the cost does not grow with the
 * number of hits.
 *
 * @module
 */

import type { Buffer } from "node:buffer";
import { LIMITS } from "../limits.ts";
import { LISTING_BYTES, runRipgrep, type SearchPlace, tooManyFiles } from "./ripgrep.ts";

/** Output past which a search counts as having many hits. */
const FEW_HITS_BYTES = 2 ** 20;

/** Noncharacters, which ripgrep is asked to put around each match. */
const [OPEN, CLOSE] = ["\uFDD0", "\uFDD1"];
/** Unlike `--json`, these bound what is printed of a line with a million matches. */
const LIST_MATCHES = [
  "--null",
  "--with-filename",
  "--line-number",
  "--column",
  `--replace=${OPEN}\${0}${CLOSE}`,
  `--max-columns=${2 * LIMITS.lineCharacters}`,
  "--max-columns-preview",
];

/** A matching line. */
export interface Hit {
  line: number;
  /** The line's beginning, or all of it. */
  text: string;
  /** The matches in `text`. */
  marks: [start: number, end: number][];
  /** The byte offset of the first match. */
  column: number;
}

/** A page of hits by path, in path order. */
export interface HitPage {
  hits: Map<string, Hit[]>;
  totalHits: number;
  totalFiles: number;
  /** The first of ripgrep's complaints about files that it could not read. */
  complaint: string;
}

/** @param query ripgrep's arguments, without the paths. */
export async function findHits(
  place: SearchPlace,
  query: readonly string[],
  path: string,
  skip: number,
): Promise<HitPage> {
  const search = (args: string[], maxBytes: number) =>
    runRipgrep(place, [...query, ...args], maxBytes);
  let output = await search([...LIST_MATCHES, "--", path], FEW_HITS_BYTES);
  let records = output.truncated ? undefined : groupMatches(output.stdout);
  if (!records) {
    output = await search(["--count", "--with-filename", "--null", "--", path], LISTING_BYTES);
    if (output.truncated) throw tooManyFiles();
  }
  const counts = records
    ? [...records].map(([file, lines]) => ({ file, count: lines.length }))
    : [...output.stdout.toString().matchAll(/([^\0]+)\0(\d+)\r?\n/g)]
      .map(([, file, count]) => ({ file, count: Number(count) }));
  counts.sort((a, b) => a.file < b.file ? -1 : 1);

  const windows: { file: string; start: number; end: number }[] = [];
  let totalHits = 0;
  for (const { file, count } of counts) {
    const start = Math.max(0, skip - totalHits);
    const end = Math.min(count, skip + LIMITS.pageHits - totalHits);
    if (start < end) windows.push({ file, start, end });
    totalHits += count;
  }
  if (!records && windows.length) {
    const most = `--max-count=${Math.max(...windows.map(({ end }) => end))}`;
    const files = windows.map(({ file }) => file);
    const page = await search([...LIST_MATCHES, most, "--", ...files], 4 * LISTING_BYTES);
    if (page.truncated) throw tooManyFiles();
    records = groupMatches(page.stdout);
  }
  const hits = new Map(
    windows.map((
      { file, start, end },
    ) => [file, records?.get(file)?.slice(start, end).map(toHit) ?? []]),
  );
  const complaint = /^rg: (.*os error.*)/.exec(output.stderr.toString())?.[1] ??
    /^[^\0\n]*: binary file matches/m.exec(output.stdout.toString("utf8", 0, 4096))?.[0] ?? "";
  return { hits, totalHits, totalFiles: counts.length, complaint };
}

/** Sorts ripgrep's lines by file, leaving them unparsed until they are known to be on the page. */
function groupMatches(output: Buffer): Map<string, string[]> {
  const files = new Map<string, string[]>();
  let pathStart = "";
  for (const record of output.toString().split("\n")) {
    const end = record.indexOf("\0");
    if (end < 0) {
      // This is a remark about a binary file, or a file name has a line break in it.
      pathStart = /\(found "\\0" byte/.test(record) ? "" : `${pathStart}${record}\n`;
      continue;
    }
    const path = pathStart + record.slice(0, end);
    pathStart = "";
    if (!files.has(path)) files.set(path, []);
    files.get(path)!.push(record.slice(end + 1));
  }
  return files;
}

function toHit(record: string): Hit {
  const [head, line, column] = /^(\d+):(?:(\d+):)?/.exec(record)!;
  const [lead, ...matches] = record.slice(head.length).replace(/\r$/, "").split(OPEN);
  const hit: Hit = { line: Number(line), text: lead, marks: [], column: Number(column ?? 1) - 1 };
  for (const part of matches) {
    const [match, rest = ""] = part.split(CLOSE);
    hit.marks.push([hit.text.length, hit.text.length + match.length]);
    hit.text += match + rest;
  }
  return hit;
}
