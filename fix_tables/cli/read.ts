import { Buffer, isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import process from "node:process";
import { PIPE } from "../characters.ts";

/** Leaves room, in the longest string that V8 holds, for the file to grow. */
const MAX_BYTES = 400_000_000;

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
 * Reads a file as text, with its byte order mark if it has one. A file without a pipe has no table,
 * so it is not decoded, and gives `undefined`.
 */
export function readFile(path: string): string | undefined {
  const stats = statSync(path);
  if (!stats.isFile()) throw new Error("Not a regular file. Pipe it to standard input instead.");
  checkSize(stats.size);
  const bytes = checkUtf8(readFileSync(path));
  return bytes.includes(PIPE) ? bytes.toString() : undefined;
}

function checkSize(bytes: number): void {
  if (bytes > MAX_BYTES) throw new RangeError(`Larger than ${MAX_BYTES / 1e6} MB. Split it up.`);
}

function checkUtf8(bytes: Buffer): Buffer {
  if (!isUtf8(bytes)) throw new TypeError("Not valid UTF-8. Save it as UTF-8 and try again.");
  return bytes;
}
