/**
 * The one shape in which cards show code, and the ways to it from rows and diffs.
 *
 * @module
 */
import type { DiffHunk, LineDetail, Row } from "../../../tools/hashline/values.ts";

/** A line of a file or of a diff. */
export interface Line extends Partial<Row>, LineDetail {
  text: string;
  /** A `gap` stands for lines that are left out. Its text says where the next ones belong. */
  kind?: "added" | "removed" | "gap";
  /** In a diff, where the line was before. */
  oldLine?: number;
  /** The declaration that it is in, or is. A `note` is a problem. */
  place?: string;
}

/** A hunk, from a tool of ours or from git. Line 0 means that its place is not known. */
export interface Hunk extends DiffHunk {
  /** The declaration that git found above it. */
  heading?: string;
}

/** 0.1.0 cut a diff's lines here, added "…", and did not keep their length. */
const OLD_LINE_CHARACTERS = 500;

const GAP: Line = { kind: "gap", text: "" };

/** Rows, with a gap wherever lines are left out and no folded row says so. */
export function withGaps(rows: readonly Row[]): Line[] {
  return rows.flatMap((row, index) => {
    const above: Row | undefined = rows[index - 1];
    return above && !above.through && row.line > above.line + 1 ? [GAP, row] : [row];
  });
}

/** Lines whose notes, such as "in Cart.total 5-7", say where they are and not what is wrong. */
export function withPlaces(lines: readonly Line[]): Line[] {
  return lines.map(({ note, ...line }) => ({ ...line, place: note?.replace(/^in /, "") }));
}

/** The lines of a diff, numbered on both sides. */
export function diffLines(hunks: readonly Hunk[]): Line[] {
  const lines: Line[] = [];
  for (const hunk of hunks) {
    if (lines.length > 0 || hunk.heading) lines.push({ ...GAP, text: hunk.heading ?? "" });
    let { oldLine, newLine } = hunk;
    for (const [index, source] of hunk.lines.entries()) {
      const [sign, text] = [source[0], source.slice(1)];
      const wasCut = text.endsWith("…") && Math.abs(text.length - OLD_LINE_CHARACTERS) <= 1;
      lines.push({
        text,
        kind: sign === "+" ? "added" : sign === "-" ? "removed" : undefined,
        oldLine: sign !== "+" && oldLine ? oldLine++ : undefined,
        line: sign !== "-" && newLine ? newLine++ : undefined,
        ...wasCut && { clipped: Infinity },
        ...hunk.details?.[index],
      });
    }
  }
  return lines;
}

/** Whether a diff has all the changed lines that are counted, and the same texts on both sides. */
export function changesOnlyEndings(
  diff: readonly Line[],
  { added, removed }: { added?: number | null; removed?: number | null },
): boolean {
  if (!added || added !== removed) return false;
  const without = (kind: Line["kind"]) => diff.filter((line) => line.kind !== kind);
  const [before, after] = [without("added"), without("removed")];
  return diff.length - before.length === added && before.length === after.length &&
    before.every(({ text }, index) => text === after[index].text);
}

/** Puts each problem's message under its line, adding in their place the lines that are missing. */
export function withProblems(diff: readonly Line[], problems: readonly Row[]): Line[] {
  const lines = [...diff];
  for (const { line, text, note } of problems) {
    const index = lines.findIndex((shown) => shown.line! >= line);
    const next = lines[index];
    if (next?.line === line) {
      lines[index] = { ...next, note: next.note ? `${next.note}\n${note}` : note };
    } else if (next) {
      const hunkStart = lines.findLastIndex((shown, at) => at < index && shown.kind === "gap") + 1;
      lines.splice(hunkStart, 0, { line, text, note }, GAP);
    } else lines.push(...lines.length ? [GAP] : [], { line, text, note });
  }
  return lines;
}
