import type { WrittenFile } from "../../hooks.ts";
import { diffLines } from "../../text/diff.ts";
import { askDeclared } from "../operations/locate.ts";
import { lastHunkUpTo } from "./introduced.ts";
import type { Turn } from "../project/project.ts";
import { moduleWord, wordsOf } from "../project/word_index.ts";

/** The most written files whose names are looked up. */
const MAX_WRITTEN = 20;
/** The most names of each kind that are looked up for one written file. */
const MAX_CLUES = 8;

/** The other files in which a write may have caused errors. */
export interface Dependents {
  /** Those that the server can check, the likeliest first. */
  ranked: string[];
  /** Whether the change can reach files that are not among those `checked`. */
  reachesFurther(checked: ReadonlySet<string>): Promise<boolean>;
}

/**
 * Finds the files that name a written or vanished file, a declaration that changed in it, or a word that it has
 * lost. A rare name counts for more.
 */
export async function findDependents(
  turn: Turn,
  written: WrittenFile[],
  gone: ReadonlySet<string>,
): Promise<Dependents> {
  const { project: { files: { words } }, signal } = turn;
  const scores = new Map<string, number>();
  const clues = [...new Set([...gone].map(moduleWord))];
  for (const file of written.slice(0, MAX_WRITTEN)) clues.push(...await cluesOf(turn, file));
  for (const clue of clues) {
    const paths = await words.mentioning(clue, signal);
    for (const path of paths) scores.set(path, (scores.get(path) ?? 0) + 1 / paths.length);
  }
  for (const { path } of written) scores.delete(path);
  return {
    ranked: [...scores].sort((a, b) => b[1] - a[1]).map(([path]) => path),
    async reachesFurther(checked) {
      for (const name of new Set([...checked].map(moduleWord))) {
        const importers = await words.mentioning(name, signal, { embedded: true });
        if (importers.some((path) => !checked.has(path))) return true;
      }
      return false;
    },
  };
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
    const hunk = hunks[lastHunkUpTo(hunks, "newLine", extent.end.line + 1)];
    return !local && hunk && hunk.newLine + hunk.newCount > extent.start.line + 1;
  }).map(({ name }) => name);
  return new Set([moduleWord(path), ...lost.slice(0, MAX_CLUES), ...touched.slice(0, MAX_CLUES)]);
}
