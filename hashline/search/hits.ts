/**
 * Finds one page of matching lines with ripgrep.
 *
 * A search with few hits takes one run. One with many is stopped early and counted per file
 * instead, and only the files on the page are searched in full, so the cost does not grow with the
 * number of hits.
 *
 * @module
 */

import { Buffer } from "node:buffer";
import { relative, resolve, sep } from "node:path";
import { Refusal } from "../errors.ts";
import { groupBy } from "../group_by.ts";
import { LIMITS } from "../limits.ts";
import { describeBinaries, describeUnreadable } from "./passed_over.ts";
import { LISTING_BYTES, runOnFiles, runRipgrep, type Searcher, tooManyFiles } from "./ripgrep.ts";
import type { Scope } from "./scope.ts";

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

/** What ripgrep prints after the path of a file with a NUL, in place of its lines. */
const BINARY_REMARK = ": binary file matches (found ";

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
  /** The matching lines of every file, on the page or not. */
  counts: Map<string, number>;
  totalHits: number;
  totalFiles: number;
  /** What must be said of the files that have no part in these. */
  notices: string[];
}

/** What ripgrep found, before a page of it is chosen. */
interface Survey {
  /** Matching lines by file. */
  counts: Map<string, number>;
  /** Those lines, unparsed, if there were few. */
  records?: Map<string, string[]>;
  /** Files that match, but are not counted because they hold a NUL. */
  binaries: string[];
  stderr: string;
}

/** The matching lines, unparsed, of files that were searched apart, by absolute path. */
export type Decoded = ReadonlyMap<string, string[]>;

/** Told what a running search has found so far, for as long as it answers true. */
export type Progress = (hits: number, paths: readonly string[]) => boolean;

/** Searches files, each in its own encoding. Those whose encoding ripgrep lacks are left out. */
export async function searchDecoded(
  searcher: Searcher,
  query: readonly string[],
  encodings: ReadonlyMap<string, string>,
): Promise<Decoded> {
  const decoded = new Map<string, string[]>();
  for (const [encoding, paths] of groupBy([...encodings.keys()], (path) => encodings.get(path))) {
    const args = [...query, ...LIST_MATCHES, "--text", `--encoding=${encoding}`];
    try {
      const { records } = groupMatches(await runOnFiles(searcher, args, paths));
      for (const path of paths) decoded.set(path, records.get(path) ?? []);
    } catch (error) {
      if (!(error instanceof Refusal && error.code === "E_SEARCH_FAILED")) throw error;
    }
  }
  return decoded;
}

/**
 * @param query ripgrep's arguments that say what to find.
 * @param decoded It takes the place of what the search finds in those files.
 */
export async function findHits(
  searcher: Searcher,
  scope: Scope,
  query: readonly string[],
  { skip, count: wanted }: { skip: number; count: number },
  decoded: Decoded,
  onProgress: Progress,
): Promise<HitPage> {
  const survey = await surveyMatches(searcher, scope, query, onProgress);
  const absolute = (file: string) => resolve(searcher.root, file);
  for (const [path, lines] of decoded) {
    // As ripgrep spells it.
    const file = scope.path + sep + relative(absolute(scope.path), path);
    if (lines.length) survey.counts.set(file, lines.length);
    else survey.counts.delete(file);
  }
  survey.binaries = survey.binaries.filter((file) => !decoded.has(absolute(file)));
  const files = (await scope.admit([...survey.counts.keys()])).sort();

  const windows: { file: string; start: number; end: number }[] = [];
  let totalHits = 0;
  for (const file of files) {
    const count = survey.counts.get(file)!;
    const start = Math.max(0, skip - totalHits);
    const end = Math.min(count, skip + wanted - totalHits);
    if (start < end) windows.push({ file, start, end });
    totalHits += count;
  }
  let { records } = survey;
  if (!records && windows.length) {
    const most = `--max-count=${Math.max(...windows.map(({ end }) => end))}`;
    const args = [...query, ...LIST_MATCHES, "--text", most, "--"];
    const paths = windows.map(({ file }) => file);
    const page = await runRipgrep(searcher, [...args, ...paths], 4 * LISTING_BYTES);
    if (page.truncated) throw tooManyFiles();
    records = groupMatches(page.stdout.toString()).records;
  }
  const hits = new Map<string, Hit[]>();
  for (const { file, start, end } of windows) {
    const lines = decoded.get(absolute(file)) ?? records?.get(file) ?? [];
    hits.set(file, lines.slice(start, end).map(toHit));
  }
  const notices = [
    ...describeBinaries(scope, await scope.admit(survey.binaries)),
    ...describeUnreadable(survey.stderr),
  ];
  const counts = new Map(files.map((file) => [file, survey.counts.get(file)!]));
  return { hits, counts, totalHits, totalFiles: files.length, notices };
}

async function surveyMatches(
  searcher: Searcher,
  scope: Scope,
  query: readonly string[],
  onProgress: Progress,
): Promise<Survey> {
  const search = (args: string[], maxBytes: number, onOutput?: (chunk: Uint8Array) => void) =>
    runRipgrep(searcher, [...query, ...scope.args, ...args, "--", scope.path], maxBytes, onOutput);
  const listing = [...LIST_MATCHES, scope.isFile ? "--text" : "--binary"];
  const few = await search(listing, FEW_HITS_BYTES, reportTo(onProgress));
  if (!few.truncated) {
    const { records, binaries } = groupMatches(few.stdout.toString());
    const counts = new Map([...records].map(([file, lines]) => [file, lines.length]));
    return { counts, records, binaries, stderr: few.stderr.toString() };
  }

  const [counted, matching] = await Promise.all([
    search(
      ["--count", "--with-filename", "--null", ...scope.isFile ? ["--text"] : []],
      LISTING_BYTES,
    ),
    search(["--files-with-matches", "--null", "--binary"], LISTING_BYTES),
  ]);
  if (counted.truncated || matching.truncated) throw tooManyFiles();
  const counts = new Map<string, number>();
  for (const [, file, count] of counted.stdout.toString().matchAll(/([^\0]+)\0(\d+)\r?\n/gy)) {
    counts.set(file, Number(count));
  }
  const binaries = matching.stdout.toString().split("\0").filter((file) =>
    file && !counts.has(file)
  );
  return { counts, binaries, stderr: counted.stderr.toString() };
}

/** Turns the pieces of ripgrep's output, which may end anywhere, into reports of progress. */
function reportTo(onProgress: Progress): (chunk: Uint8Array) => void {
  const chunks: Uint8Array[] = [];
  let isHeard = true;
  return (chunk) => {
    if (!isHeard) return;
    chunks.push(chunk);
    const { records } = groupMatches(Buffer.concat(chunks).toString());
    isHeard = onProgress([...records.values()].flat().length, [...records.keys()]);
  };
}

/** Sorts ripgrep's lines by file, leaving them unparsed until they are known to be on the page. */
function groupMatches(output: string): { records: Map<string, string[]>; binaries: string[] } {
  const records = new Map<string, string[]>();
  const binaries: string[] = [];
  let pathStart = "";
  for (const record of output.split("\n")) {
    const end = record.indexOf("\0");
    const remark = end < 0 ? record.lastIndexOf(BINARY_REMARK) : -1;
    if (end < 0 && remark < 0) {
      // A file's name has a line break in it.
      pathStart += `${record}\n`;
      continue;
    }
    const path = pathStart + record.slice(0, Math.max(end, remark));
    pathStart = "";
    if (remark >= 0) binaries.push(path);
    else if (records.has(path)) records.get(path)!.push(record.slice(end + 1));
    else records.set(path, [record.slice(end + 1)]);
  }
  // ripgrep stops at a file's NUL, so the lines before it are only some of its matches.
  for (const path of binaries) records.delete(path);
  return { records, binaries };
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
