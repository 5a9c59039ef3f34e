/** Translates between the protocol's names for places (URIs and positions) and ours. */
import process from "node:process";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { Position, Range } from "vscode-languageserver-protocol";

/** The URI of an absolute path. */
export function toUri(path: string): string {
  return pathToFileURL(path).href;
}

/** The path that a URI names, or `undefined` for what is not a local file. */
export function toPath(uri: string): string | undefined {
  try {
    const path = fileURLToPath(uri);
    // Servers send `c%3A`, while the file system reports `C:`.
    return process.platform === "win32" ? path.replace(/^[a-z]:/, (d) => d.toUpperCase()) : path;
  } catch {
    return undefined;
  }
}

/** Orders positions by line, then by character. */
export function comparePositions(a: Position, b: Position): number {
  return a.line - b.line || a.character - b.character;
}

/** Whether two ranges share a position, their ends included. */
export function rangesTouch(a: Range, b: Range): boolean {
  return comparePositions(a.start, b.end) <= 0 && comparePositions(b.start, a.end) <= 0;
}

/** The line breaks of the protocol. A lone CR is one, although it does not end a row. */
export const PROTOCOL_LINE_BREAKS = /\r\n?|\n/g;

/** What ends a row. */
export const ROW_BREAKS = /\r?\n/g;

/** Maps a text's UTF-16 offsets to positions and back. */
export class LineMap {
  readonly #starts = [0];
  readonly #ends: number[] = [];

  constructor(text: string, breaks: RegExp = PROTOCOL_LINE_BREAKS) {
    for (const match of text.matchAll(breaks)) {
      this.#ends.push(match.index);
      this.#starts.push(match.index + match[0].length);
    }
    this.#ends.push(text.length);
  }

  /** The offset of a position. As the protocol says, one past a line's end means that end. */
  offsetAt({ line, character }: Position): number {
    if (line >= this.#starts.length) return this.#ends.at(-1)!;
    if (line < 0) return 0;
    return Math.min(this.#starts[line]! + Math.max(character, 0), this.#ends[line]!);
  }

  /** The position of an offset. */
  positionAt(offset: number): Position {
    let low = 0;
    let high = this.#starts.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >>> 1;
      if (this.#starts[middle]! <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low, character: offset - this.#starts[low]! };
  }

  /** The offsets of a zero-based line, without its line break. */
  span(line: number): { start: number; end: number } {
    return {
      start: this.offsetAt({ line, character: 0 }),
      end: this.offsetAt({ line, character: Infinity }),
    };
  }
}

/** Whether a text has characters that only some servers take for the end of a line. */
export function hasOddBreaks(text: string): boolean {
  return /\r(?!\n)|[\u2028\u2029]/.test(text);
}

/** Returns a function that gives the one-based row of a server's position in `text`. */
export function rowFinder(text: string, breaks: RegExp): (position: Position) => number {
  if (!hasOddBreaks(text)) return ({ line }) => line + 1;
  const [rows, lines] = [new LineMap(text, ROW_BREAKS), new LineMap(text, breaks)];
  return (position) => rows.positionAt(lines.offsetAt(position)).line + 1;
}
