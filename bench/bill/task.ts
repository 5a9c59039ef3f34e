/**
 * Turns a commit into what an agent is taken to know, and what it must see before it may edit.
 * Every tool set gets the same task.
 *
 * @module
 */
import type { Declaration } from "../../hashline/mod.ts";
import { type Commit, type FileChange, type Hunk, splitLines } from "../commits.ts";

/** A longer declaration need not be read whole. */
const MAX_DECLARATION_LINES = 80;
/** Lines to be seen on each side of a change that is in no such declaration. */
const MARGIN = 3;

/** A stretch of a file that must be seen. */
export interface Place {
  first: number;
  last: number;
  /** A regular expression that the agent knows to occur there. */
  clue: string;
  /** The line that the clue finds. The agent learns it only from a result. */
  line: number;
  /** The name of the declaration, if the place is one. */
  symbol?: string;
}

/** A file that exists and is to be changed. */
export interface TaskFile extends Required<FileChange> {
  places: Place[];
}

/** One commit's work. */
export interface Task {
  message: string;
  changed: TaskFile[];
  created: FileChange[];
}

/** @param outline Lists the declarations of a file as it was before the commit. */
export async function toTask(
  commit: Commit,
  outline: (path: string) => Promise<readonly Declaration[]>,
): Promise<Task> {
  const changed: TaskFile[] = [];
  for (const { before, ...file } of commit.files) {
    if (before === undefined) continue;
    const places = findPlaces(splitLines(before), file.hunks, await outline(file.path));
    changed.push({ ...file, before, places });
  }
  return {
    message: commit.subject,
    changed,
    created: commit.files.filter(({ before }) => before === undefined),
  };
}

function findPlaces(
  lines: readonly string[],
  hunks: readonly Hunk[],
  declarations: readonly Declaration[],
): Place[] {
  const places: Place[] = [];
  for (const { first, removed } of hunks) {
    // An insertion touches the lines on both sides of it.
    const [from, to] = removed ? [first, first + removed - 1] : [first - 1, first];
    const last = places.at(-1);
    if (last?.symbol && to <= last.last) continue;
    const declaration = declarations.findLast(({ commentLine, line, endLine, local }) =>
      !local && commentLine <= from && to <= endLine && endLine - line >= MARGIN &&
      endLine - line < MAX_DECLARATION_LINES
    );
    const [top, bottom] = [Math.max(1, from - MARGIN), Math.min(lines.length, to + MARGIN)];
    if (declaration) places.push(declarationPlace(lines, declaration, from));
    else if (last && !last.symbol && top <= last.last + 1) last.last = bottom;
    else places.push({ first: top, last: bottom, ...rarestWord(lines, top, bottom) });
  }
  return places;
}

/** The clue is the name with the word before it, as in `def parse`. */
function declarationPlace(lines: readonly string[], declaration: Declaration, from: number): Place {
  const { name, path, endLine: last } = declaration;
  const first = Math.min(from, declaration.line);
  const heading = new RegExp(`(\\S+ ?)?${escape(name)}`);
  const offset = lines.slice(declaration.line - 1, last).findIndex((text) => heading.test(text));
  const line = declaration.line + offset;
  const found = offset < 0
    ? rarestWord(lines, first, last)
    : { line, clue: escape(heading.exec(lines[line - 1])![0]) };
  return { first, last, symbol: path.slice(-2).join("."), ...found };
}

/** The word of a stretch that is on the fewest lines of its file; of several, the longest. */
function rarestWord(
  lines: readonly string[],
  first: number,
  last: number,
): Pick<Place, "clue" | "line"> {
  const words = lines.slice(first - 1, last).flatMap((text, index) =>
    (text.match(/[A-Za-z_]\w{2,39}/g) ?? []).map((clue) => ({
      clue,
      line: first + index,
      count: lines.filter((other) => other.includes(clue)).length,
    }))
  ).sort((a, b) => a.count - b.count || b.clue.length - a.clue.length);
  if (words.length) return { clue: words[0].clue, line: words[0].line };
  const isWhole = first === 1 && last === lines.length;
  return isWhole
    ? { clue: "^", line: 1 }
    : rarestWord(lines, Math.max(1, first - 1), Math.min(lines.length, last + 1));
}

function escape(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
