/** Turns the edits that a server proposes into splices of files. Nothing here writes. */
import type { TextEdit } from "vscode-languageserver-protocol";
import { diffLines } from "../../text/diff.ts";
import { type Splice, spliceText } from "../../text/splice.ts";
import { LineMap } from "../server/positions.ts";
import { refuseEdit } from "./workspace_edit.ts";

/** One file's text, as edits change it. */
export class FileDraft {
  readonly before: string;
  text: string;
  readonly #breaks: RegExp;
  readonly #steps: Splice[][] = [];

  constructor(before: string, breaks: RegExp) {
    this.before = this.text = before;
    this.#breaks = breaks;
  }

  /** Applies one step's edits. */
  apply(edits: readonly TextEdit[]): void {
    const lines = new LineMap(this.text, this.#breaks);
    // The sort is stable, so insertions at one place keep their order, as the protocol requires.
    const sorted = edits.map(({ range, newText }) => ({
      start: lines.offsetAt(range.start),
      end: lines.offsetAt(range.end),
      text: newText,
    })).sort((a, b) => a.start - b.start || Number(a.end > a.start) - Number(b.end > b.start));
    const splices: Splice[] = [];
    for (const splice of sorted) {
      const { start, end, text } = splice;
      const last = splices.at(-1);
      // A file in two projects may be edited once for each.
      if (end > start && last?.start === start && last.end === end && last.text === text) continue;
      if (end < start || start < (last?.end ?? 0)) throw refuseEdit("The server's edits overlap");
      splices.push(splice);
    }
    const text = spliceText(this.text, splices);
    if (/\p{Surrogate}/u.test(text)) throw refuseEdit("The server's edit would split a character");
    this.text = text;
    this.#steps.push(splices);
  }

  /**
   * Splices that turn the first text into the current one, but for its line endings: lines that
   * stay keep theirs, and new ones follow their neighbours. Only lines that differ are touched.
   */
  splices(): Splice[] {
    const { before } = this;
    const [splices = [], ...more] = this.#steps;
    const inLine = ({ start, end, text }: Splice) => !/\n/.test(before.slice(start, end) + text);
    if (more.length === 0 && splices.every(inLine)) {
      return splices.filter(({ start, end, text }) => before.slice(start, end) !== text);
    }
    return spliceChangedLines(before, this.text);
  }
}

/** Splices of whole lines that turn `before` into `after`, whatever the line endings of `after`. */
function spliceChangedLines(before: string, after: string): Splice[] {
  const split = (text: string) => text.match(/[^\n]*\n|[^\n]+/g) ?? [];
  const plain = (line: string) => line.replace(/\r\n$/, "\n");
  const [old, fresh] = [split(before), split(after).map(plain)];
  const starts = [0];
  for (const line of old) starts.push(starts.at(-1)! + line.length);
  const endingOf = (index: number) => /\r?\n$/.exec(old[index] ?? "")?.[0];

  return diffLines(old.map(plain), fresh).map(({ oldLine, oldCount, newLine, newCount }) => {
    const [first, end] = [oldLine - 1, oldLine - 1 + oldCount];
    const lines = fresh.slice(newLine - 1, newLine - 1 + newCount).map((line, index) => {
      // A line ends as the one that it replaces did, or else as the one above.
      const model = Math.max(Math.min(first + index, end - 1), 0);
      return line.replace(/\n$/, endingOf(model) ?? endingOf(model - 1) ?? "\n");
    });
    return { start: starts[first]!, end: starts[end]!, text: lines.join("") };
  });
}
