import { basename, dirname } from "node:path";
import type { WrittenFile } from "../../hooks.ts";
import { diffLines } from "../../text/diff.ts";
import { askDeclared } from "../operations/locate.ts";
import type { Turn } from "../project/project.ts";
import { wordsOf } from "../project/word_index.ts";

/** The most files, besides those written, that are checked for errors that a write caused. */
const MAX_DEPENDENTS = 20;
/** The most names of each kind that are looked up for one written file. */
const MAX_CLUES = 8;
/** Stems that say nothing: such a file is imported by its folder's name. */
const ANONYMOUS = /^(index|mod|lib|main|__init__)$/;

/**
 * The other files in which a write most likely caused errors: those that name a written file, a
 * declaration that changed in it, or a word that it has lost. A rare name counts for more.
 * `more` says that some were left out, or that the change can reach further through these.
 */
export async function findDependents(
  turn: Turn,
  written: WrittenFile[],
): Promise<{ paths: string[]; more: boolean }> {
  const scores = new Map<string, number>();
  for (const file of written.slice(0, MAX_DEPENDENTS)) {
    for (const clue of await cluesOf(turn, file)) {
      const paths = await turn.project.files.words.mentioning(clue, turn.signal);
      for (const path of paths) scores.set(path, (scores.get(path) ?? 0) + 1 / paths.length);
    }
  }
  for (const { path } of written) scores.delete(path);
  const ranked = [...scores].sort((a, b) => b[1] - a[1]).map(([path]) => path);
  const paths = ranked.slice(0, MAX_DEPENDENTS);
  const checked = new Set([...paths, ...written.map(({ path }) => path)]);
  let more = ranked.length > MAX_DEPENDENTS;
  for (const path of paths) {
    more ||= (await turn.project.files.words.mentioning(moduleOf(path), turn.signal))
      .some((other) => !checked.has(other));
  }
  return { paths, more };
}

/** The word by which other files import this one. */
function moduleOf(path: string): string {
  const stem = basename(path).replace(/\..*/, "");
  return ANONYMOUS.test(stem) || path.endsWith(".go") ? basename(dirname(path)) : stem;
}

async function cluesOf(
  turn: Turn,
  { path, before = "", after }: WrittenFile,
): Promise<Set<string>> {
  const kept = wordsOf(after);
  const lost = [...wordsOf(before)].filter((word) => !kept.has(word));

  const hunks = diffLines(before.split("\n"), after.split("\n"));
  const declared = turn.server.offers.get("textDocument/documentSymbol")
    ? await askDeclared(turn, path)
    : [];
  const touched = declared.filter(({ local, extent }) => {
    const [first, last] = [extent.start.line + 1, extent.end.line + 1];
    return !local &&
      hunks.some(({ newLine, newCount }) => newLine <= last && newLine + newCount > first);
  }).map(({ name }) => name);
  return new Set([moduleOf(path), ...lost.slice(0, MAX_CLUES), ...touched.slice(0, MAX_CLUES)]);
}
