import { Buffer, isUtf8 } from "node:buffer";
import { closeSync, fstatSync, openSync, readFileSync, readSync } from "node:fs";
import process from "node:process";
import { LINE_FEED, PIPE } from "../characters.ts";
import { findPossibleTable } from "../scan/possible_table.ts";

/** Leaves room, in the longest string that V8 holds, for the file to grow. */
const MAX_BYTES = 400_000_000;

/** Each file that fits is read into this, which saves asking for its size and allocating. */
const scratch = Buffer.allocUnsafe(1 << 20);

/** Reads standard input as text. */
export async function readStdin(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    checkSize(size += chunk.length);
    chunks.push(chunk);
  }
  return checkUtf8(Buffer.concat(chunks)).toString();
}

/**
 * Reads a regular file as text, with its byte order mark if it has one. A file that cannot hold a
 * table is not decoded, and gives `undefined`.
 */
export function readFile(path: string): string | undefined {
  const bytes = checkUtf8(readBytes(path));
  return mayHaveTable(bytes) ? bytes.toString() : undefined;
}

/** Looks only at each line with a pipe and the line under it, as most files have few. */
function mayHaveTable(bytes: Buffer): boolean {
  for (let pipe = bytes.indexOf(PIPE); pipe >= 0;) {
    const nextLine = afterLineFeed(bytes, pipe);
    const twoLines = bytes.toString("latin1", pipe, afterLineFeed(bytes, nextLine));
    if (findPossibleTable(twoLines) >= 0) return true;
    pipe = bytes.indexOf(PIPE, nextLine);
  }
  return false;
}

function afterLineFeed(bytes: Buffer, from: number): number {
  const index = bytes.indexOf(LINE_FEED, from);
  return index < 0 ? bytes.length : index + 1;
}

/** The result holds only until the next call. */
function readBytes(path: string): Buffer {
  const file = openSync(path, "r");
  try {
    for (let size = 0; size < scratch.length;) {
      const count = readSync(file, scratch, size, scratch.length - size, size);
      if (count === 0) return scratch.subarray(0, size);
      size += count;
    }
    checkSize(fstatSync(file).size);
    return readFileSync(path);
  } finally {
    closeSync(file);
  }
}

function checkSize(bytes: number): void {
  if (bytes > MAX_BYTES) throw new RangeError(`Larger than ${MAX_BYTES / 1e6} MB. Split it up.`);
}

function checkUtf8(bytes: Buffer): Buffer {
  if (!isUtf8(bytes)) throw new TypeError("Not valid UTF-8. Save it as UTF-8 and try again.");
  return bytes;
}
