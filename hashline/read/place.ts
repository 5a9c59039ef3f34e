/**
 * The ways to name a part of a file: `a.ts:10-40`, `a.ts:120`, `a.ts:120:7`, `a.ts#Cart.total`.
 *
 * @module
 */
import type { Files, FileTarget } from "../files.ts";

/** A file or folder, and the part of it that is meant. With no part, all of it is. */
export interface Place {
  file: FileTarget;
  isFolder: boolean;
  /** Lines, with inclusive ends. The last may be `Infinity`. */
  ranges?: [first: number, last: number][];
  /** A line whose surroundings are meant, as in a stack trace. */
  line?: number;
  /** Declarations, separated by commas. */
  symbol?: string;
  /** Set if the file and line were picked from among other words. */
  isExtracted?: true;
}

type Reading = Omit<Place, "file" | "isFolder"> & { path: string };

const LINE = /(?::(\d+)(?::\d+)?:?|#L(\d+))$/;
const RANGES = /(?::|#L)(\d+-L?\d*(?:, ?\d+(?:-\d*)?)*)$/;
/** A path and line among other words: `at run (a.ts:12:7)`, `a.ts(12,7): error`, `"a.py", line 12`. */
const FRAME = /(?<=")([^"]+)", line (\d+)|(?<=^|[\s("'])([^\s("']+?)[:(](\d+)\b/g;
/** Such pairs that are tried in one text. */
const MAX_FRAMES = 3;
/** How pytest names a test: `a.py::Cart::test_total[case]`. */
const TEST_ID = /^(.+?\.\w+)::([^[\s]+)/;
/** Longer text is no path on any system, and is not taken apart. */
const MAX_LENGTH = 4096;

/** Finds what a place names. A file or folder that really has such a name wins. */
export async function findPlace(files: Files, text: string): Promise<Place> {
  const readings = listReadings(text);
  let place: Place | undefined;
  for (const [index, { path, ...part }] of readings.entries()) {
    const isLast = index === readings.length - 1;
    // A name such as `a.ts:10` is no valid path on every system.
    const file = await files.resolve(path).catch((error) => {
      if (isLast) throw error;
    });
    if (!file) continue;
    const info = await files.stat(file);
    place = { file, isFolder: info?.type === "directory", ...part };
    if (info) return place;
  }
  return await findFrame(files, text) ?? place!;
}

/** The first file and line that a line of a stack trace or of a compiler's output names. */
async function findFrame(files: Files, text: string): Promise<Place | undefined> {
  if (text.length > MAX_LENGTH) return undefined;
  for (const frame of [...text.matchAll(FRAME)].slice(0, MAX_FRAMES)) {
    const file = await files.resolve(frame[1] ?? frame[3]).catch(() => undefined);
    if (!file || (await files.stat(file))?.type !== "file") continue;
    return { file, isFolder: false, line: Number(frame[2] ?? frame[4]), isExtracted: true };
  }
  return undefined;
}

/** What the text could mean, the whole name first and the shortest path last. */
function listReadings(text: string): Reading[] {
  const readings: Reading[] = [{ path: text || "." }];
  if (text.length > MAX_LENGTH) return readings;
  const line = LINE.exec(text);
  const ranges = RANGES.exec(text);
  if (ranges?.index) {
    readings.push({ path: text.slice(0, ranges.index), ranges: ranges[1].split(",").map(toRange) });
  } else if (line?.index) {
    readings.push({ path: text.slice(0, line.index), line: Number(line[1] ?? line[2]) });
  } else {
    // Either side may hold a "#" of its own, as in `C#/a.cs#Cart` and `a.ts#Cart.#total`.
    for (const at of new Set([text.lastIndexOf("#"), text.indexOf("#")])) {
      if (at >= 0) readings.push({ path: text.slice(0, at) || ".", symbol: text.slice(at + 1) });
    }
  }
  const testId = TEST_ID.exec(text);
  if (testId && readings.length === 1) readings.push({ path: testId[1], symbol: testId[2] });
  return readings;
}

function toRange(text: string): [first: number, last: number] {
  const [first, last = first] = text.replace("L", "").split("-");
  return [Math.max(1, Number(first)), last === "" ? Infinity : Number(last)];
}
