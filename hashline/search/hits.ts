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
import { LIMITS } from "../limits.ts";
import { LISTING_BYTES, runRipgrep, type SearchPlace, tooManyFiles } from "./ripgrep.ts";

/** Output past which a search counts as having many hits. */
const FEW_HITS_BYTES = 256 * 1024;
/** Files on one page, which also keeps the command line short enough for Windows. */
const PAGE_FILES = 100;

/** A matching line. */
export interface Hit {
  line: number;
  text: string;
  marks: [start: number, end: number][];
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
  let output = await search(["--json", "--", path], FEW_HITS_BYTES);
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
    if (start < end && windows.length < PAGE_FILES) windows.push({ file, start, end });
    totalHits += count;
  }
  if (!records && windows.length) {
    const most = `--max-count=${Math.max(...windows.map(({ end }) => end))}`;
    const files = windows.map(({ file }) => file);
    records = groupMatches(
      (await search(["--json", most, "--", ...files], 4 * LISTING_BYTES)).stdout,
    );
  }
  const hits = new Map(
    windows.map((
      { file, start, end },
    ) => [file, records?.get(file)?.slice(start, end).map(toHit) ?? []]),
  );
  const complaint = /^rg: (.*os error.*)/.exec(output.stderr.toString())?.[1] ?? "";
  return { hits, totalHits, totalFiles: counts.length, complaint };
}

/** ripgrep gives what is not UTF-8 as Base64. */
type Data = { text: string } | { bytes: string };

function toBytes(data: Data): Buffer {
  return "text" in data ? Buffer.from(data.text) : Buffer.from(data.bytes, "base64");
}

/** Sorts JSON records by file, leaving them unparsed until they are known to be on the page. */
function groupMatches(output: Buffer): Map<string, string[]> {
  const files = new Map<string, string[]>();
  let current: string[] = [];
  for (const record of output.toString().split("\n").slice(0, -1)) {
    if (record.startsWith('{"type":"match"')) current.push(record);
    else if (record.startsWith('{"type":"begin"')) {
      files.set(toBytes(JSON.parse(record).data.path).toString(), current = []);
    }
  }
  return files;
}

function toHit(record: string): Hit {
  const { lines, line_number, submatches } = JSON.parse(record).data as {
    lines: Data;
    line_number: number;
    submatches: { start: number; end: number }[];
  };
  const bytes = toBytes(lines);
  const toIndex = (offset: number) => bytes.toString("utf8", 0, offset).length;
  return {
    line: line_number,
    text: bytes.toString().replace(/\r?\n$/, ""),
    marks: submatches.slice(0, 20).map(({ start, end }) => [toIndex(start), toIndex(end)]),
  };
}
