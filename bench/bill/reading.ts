/**
 * What an agent has seen of one file, and the windows that it reads to see the rest.
 *
 * @module
 */
import type { ToolCall } from "../../tests/driver/mod.ts";
import { splitLines } from "../commits.ts";
import { parseAnchors } from "../edit_forms.ts";
import type { Place, TaskFile } from "./task.ts";

/** Lines in a window. */
const WINDOW = 40;

/** One file's rows so far. */
export class Reading {
  readonly file: TaskFile;
  /** The anchor of each line seen; empty for the built-in's rows. */
  readonly seen = new Map<number, string>();

  constructor(file: TaskFile) {
    this.file = file;
  }

  /** The places that have not been seen whole. */
  get unseen(): Place[] {
    return this.file.places.filter(({ first, last }) => {
      for (let line = first; line <= last; line++) if (!this.seen.has(line)) return true;
      return false;
    });
  }

  /** Takes in a result about this file alone, from either tool set. */
  learn(text: string): void {
    for (const [line, anchor] of parseAnchors(text)) this.seen.set(line, anchor);
    for (const [, line] of text.matchAll(/^(\d+): /gm)) this.seen.set(Number(line), "");
  }

  /**
   * The next window for each unseen place: around its hit, then on in the direction that is
   * missing. The agent does not know where a place ends until it has seen that. Windows that touch
   * are one call, and none begins or ends with lines that were seen.
   */
  nextWindows(): ToolCall[] {
    const wanted = this.unseen.flatMap((place) => this.#windowStarts(place))
      .flatMap((start) => Array.from({ length: WINDOW }, (_, index) => start + index))
      .filter((line) => line >= 1 && !this.seen.has(line));
    const windows: { offset: number; limit: number }[] = [];
    for (const line of [...new Set(wanted)].sort((a, b) => a - b)) {
      const last = windows.at(-1);
      if (last && line - (last.offset + last.limit) <= 1) last.limit = line - last.offset + 1;
      else windows.push({ offset: line, limit: 1 });
    }
    const total = splitLines(this.file.before).length;
    return windows.filter(({ offset }) => offset <= total)
      .map((window) => ["read", { file_path: this.file.path, ...window }]);
  }

  #windowStarts({ first, last, line, symbol }: Place): number[] {
    // A declaration lies below its heading; any other place is on both sides of its hit.
    if (!this.seen.has(line)) return [line - (symbol ? 5 : WINDOW / 2)];
    let [above, below] = [line, line];
    while (this.seen.has(above)) above--;
    while (this.seen.has(below)) below++;
    return [...above >= first ? [above - WINDOW + 1] : [], ...below <= last ? [below] : []];
  }
}
