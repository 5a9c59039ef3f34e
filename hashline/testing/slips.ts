/**
 * Trials of what a careless agent sends: an anchor with one typo, or with another file's path. The
 * typos are made here, with no code of the library's.
 *
 * @module
 */
import { Refusal, type RowSettings, Workspace } from "../mod.ts";
import { memoryFiles } from "./memory_files.ts";
import type { Random } from "./outside_changes.ts";

const BASE62 = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

/** How the trials of one kind ended. */
export interface SlipTally {
  /** Edits that changed a file. */
  applied: number;
  /** Refusals that showed the row that was meant, or named its file. */
  pointed: number;
}

/** Changes, adds or drops a character, swaps two, or changes the case of one. */
export function mistype(anchor: string, random: Random): string {
  const at = random(anchor.length);
  const [before, here, after] = [anchor.slice(0, at), anchor[at], anchor.slice(at + 1)];
  const other = BASE62[random(BASE62.length)];
  const flipped = here === here.toLowerCase() ? here.toUpperCase() : here.toLowerCase();
  const typos = [
    before + other + after,
    random(2) ? before + other + here + after : before + here + other + after,
    before + after,
    before + after.slice(0, 1) + here + after.slice(1),
    before + flipped + after,
  ];
  const typo = typos[random(typos.length)];
  return typo === anchor ? mistype(anchor, random) : typo;
}

/** Shows an agent `files` files of `lines` lines, then plays `trials` slips of each kind. */
export async function playSlips(
  { scheme, files, lines, trials }: {
    scheme: RowSettings["anchors"];
    files: number;
    lines: number;
    trials: number;
  },
  random: Random,
): Promise<{ typos: SlipTally; wrongPaths: SlipTally }> {
  const text = Array.from({ length: lines }, (_, index) => `line ${index + 1}\n`).join("");
  const texts = new Map(Array.from({ length: files }, (_, index) => [`file${index}.txt`, text]));
  const paths = [...texts.keys()];
  // A write is noted and then fails, so every trial meets the same files and anchors.
  const written = new Error("written");
  const workspace = new Workspace({
    files: { ...memoryFiles(texts), write: () => Promise.reject(written) },
    settings: { anchors: scheme },
  });
  const anchors: string[][] = [];
  for (const path of paths) {
    const shown: string[] = [];
    while (shown.length < lines) {
      const { rows } = await workspace.read(path, { offset: shown.length + 1 });
      shown.push(...rows.map((row) => row.anchor!));
    }
    anchors.push(shown);
  }

  async function play(tally: SlipTally, path: string, anchor: string): Promise<Refusal | void> {
    const outcome = await workspace.edit(path, [{ anchor, lines: "x" }]).catch((error) => error);
    if (outcome === written) tally.applied++;
    else if (outcome instanceof Refusal) return outcome;
    else throw new Error(`The edit at ${anchor} neither wrote nor refused`, { cause: outcome });
  }

  const [typos, wrongPaths] = [{ applied: 0, pointed: 0 }, { applied: 0, pointed: 0 }];
  for (let trial = 0; trial < trials; trial++) {
    const file = random(files);
    const anchor = anchors[file][random(lines)];
    const mistyped = await play(typos, paths[file], mistype(anchor, random));
    if (mistyped?.files[0]?.rows.some((row) => row.anchor === anchor)) typos.pointed++;
    const misplaced = await play(wrongPaths, paths[(file + 1 + random(files - 1)) % files], anchor);
    if (misplaced?.message.includes(`belongs to ${paths[file]},`)) wrongPaths.pointed++;
  }
  return { typos, wrongPaths };
}
