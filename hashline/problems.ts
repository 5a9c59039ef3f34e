import type { Excerpt } from "./call.ts";
import { toDisplayPath } from "./display_path.ts";
import { groupBy } from "./group_by.ts";
import type { Problem } from "./hooks.ts";
import { nameSome } from "./name_some.ts";
import type { ChangeResult, FileRows } from "./results.ts";
import type { Document } from "./text/document.ts";

/** Errors that get a row in one result. */
const MAX_ROWS = 20;
/** Errors with one message that get a row. */
const MAX_ALIKE_ROWS = 3;
/** Files, and lines of each, in a list of errors without rows. */
const MAX_LISTED_FILES = 200;
const MAX_LISTED_LINES = 40;
const MESSAGE_CHARACTERS = 300;

/** The parts of a workspace that show errors. */
export interface ProblemViewer {
  root: string;
  briefBytes: number;
  open(path: string): Promise<Document>;
  show(excerpts: readonly Excerpt[], maxBytes: number): Promise<FileRows[]>;
}

/**
 * Shows new errors as rows, each with its message as a note. Different messages come before
 * repeats of one, and every error without a row is placed in a notice:
 * "3 new errors are not shown, at a.ts:4,9, b.ts:1: Expected 2 arguments."
 *
 * It never throws: the files are written, so a failure must not read as a refusal.
 */
export async function showProblems(
  viewer: ProblemViewer,
  found: readonly Problem[],
): Promise<Pick<ChangeResult, "problems" | "totalProblems" | "notices">> {
  if (found.length === 0) return { problems: [], notices: [] };
  const all = found.map((problem) => ({ ...problem, message: shorten(problem.message) }));
  const alike = [...groupBy(all, ({ message }) => message).values()];
  const byVariety = Array.from({ length: MAX_ALIKE_ROWS }, (_, rank) => {
    return alike.flatMap((group) => group[rank] ?? []);
  });
  const chosen = new Set(byVariety.flat().slice(0, MAX_ROWS));

  const excerpts: Excerpt[] = [];
  const rowNames = new Map<Problem, string>();
  for (const problem of all.filter((each) => chosen.has(each))) {
    const document = await viewer.open(problem.path).catch(() => undefined);
    if (!document?.lines.count) continue;
    const line = Math.min(problem.line, document.lines.count);
    excerpts.push({ document, lines: [{ line, note: problem.message }] });
    rowNames.set(problem, `${line} ${document.displayPath}`);
  }
  const problems = await viewer.show(excerpts, viewer.briefBytes).catch(() => []);

  const rows = new Set(
    problems.flatMap(({ path, rows }) => rows.map((it) => `${it.line} ${path}`)),
  );
  const hasRow = (problem: Problem) => rows.has(rowNames.get(problem) ?? "");
  const notices: string[] = [];
  const others: Problem[][] = [];
  for (const group of alike) {
    const rest = group.filter((problem) => !hasRow(problem));
    if (rest.length === 0) continue;
    if (!chosen.has(group[0])) others.push(rest);
    else notices.push(`${countOf(rest)} at ${listPlaces(viewer.root, rest)}: ${rest[0].message}`);
  }
  const rest = others.flat();
  if (rest.length > 0) notices.push(`${countOf(rest)} at ${listPlaces(viewer.root, rest)}.`);
  return { problems, totalProblems: all.length, notices };
}

/** Where errors are, as "a.ts:4,9, b.ts:1". */
export function listPlaces(root: string, problems: readonly Problem[]): string {
  const files = [...groupBy(problems, ({ path }) => path)].map(([path, inFile]) => {
    const lines = [...new Set(inFile.map(({ line }) => line))].sort((a, b) => a - b);
    const more = lines.length > MAX_LISTED_LINES ? ",…" : "";
    return `${toDisplayPath(root, path)}:${lines.slice(0, MAX_LISTED_LINES).join(",")}${more}`;
  });
  return nameSome(files, MAX_LISTED_FILES);
}

function shorten(message: string): string {
  return message.replace(/\s+/g, " ").slice(0, MESSAGE_CHARACTERS).toWellFormed();
}

function countOf({ length }: readonly Problem[]): string {
  return `${length} new ${length === 1 ? "error is" : "errors are"} not shown,`;
}
