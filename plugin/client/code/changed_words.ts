import { diffArrays } from "diff";

/** Parts of a line, as UTF-16 offsets with an exclusive end. */
export type Marks = [start: number, end: number][];

/** A Han character is a word by itself, since nothing parts words there. */
const WORD = /\p{sc=Han}|[^\P{L}\p{sc=Han}]+|[\d_]+|[^\S\n]+|[^]/gu;
/** A longer word is data, such as a hash or base64, and is compared by its characters. */
const MAX_WORD = 80;
/** Past this many differing words, lines were rewritten rather than changed. */
const MAX_EDITS = 100;
/** A line that differs by more than this share is not marked: its colour says as much. */
const MAX_SHARE = 0.75;

/** Marks what differs between removed lines and the added lines that follow them. */
export function changedWords(before: string[], after: string[]): [Marks[], Marks[]] {
  const words = (lines: string[]) =>
    (lines.join("\n").match(WORD) ?? []).flatMap((word) =>
      word.length > MAX_WORD ? [...word] : word
    );
  const parts = diffArrays<string>(words(before), words(after), { maxEditLength: MAX_EDITS }) ?? [];
  const mark = (lines: string[], own: "added" | "removed", other: "added" | "removed") => {
    const marks = lines.map((): Marks => []);
    let [line, column] = [0, 0];
    for (const part of parts.filter((part) => !part[other])) {
      for (const word of part.value) {
        if (word === "\n") [line, column] = [line + 1, 0];
        else {
          if (part[own]) extend(marks[line], lines[line], column, column + word.length);
          column += word.length;
        }
      }
    }
    return marks.map((ranges, index) => {
      const marked = ranges.map((range) => lines[index].slice(...range)).join("");
      return marked.trim().length > MAX_SHARE * lines[index].trim().length ? [] : ranges;
    });
  };
  return [mark(before, "removed", "added"), mark(after, "added", "removed")];
}

/** Adds a range, joining it to the last if only spaces lie between them. */
function extend(marks: Marks, text: string, start: number, end: number): void {
  const last = marks.at(-1);
  if (last && text.slice(last[1], start).trim() === "") last[1] = end;
  else marks.push([start, end]);
}
