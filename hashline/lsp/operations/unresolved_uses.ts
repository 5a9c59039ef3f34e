/** Finds the files in which a name may be a use that the server cannot see. */
import type { Turn } from "../project/project.ts";
import { moduleWord } from "../project/word_index.ts";
import { describe, isError, isImportFailure } from "../server/diagnostics.ts";
import { LineMap, toPath, toUri } from "../server/positions.ts";
import { askHover, askLocations, findWord } from "./locate.ts";

/** The most files that the server is asked about, and the most places in each. */
const MAX_FILES = 40;
const MAX_PLACES = 10;
/** Past the first few files, a slow server is asked for no longer than this. */
const FEW_FILES = 5;
const PATIENCE_MS = 2000;
/** What TypeScript says of a name whose import leads nowhere, if it says anything. */
const UNTYPED = /^$|^import |: any$/;

/**
 * Of the files that hold `name` but are missing from a search, those in which the server cannot tell
 * what the name means: behind an import that fails, or on a value without a type. A file that has it
 * only as text or as another symbol is dropped, so a common name such as `get` costs no warning.
 *
 * @param origin The file that the search began in. Files that name it are asked about first.
 * @returns Also how many files were too many to ask about.
 */
export async function findUnresolvedUses(
  turn: Turn,
  name: string,
  origin: string,
  missing: readonly string[],
): Promise<{ paths: string[]; unasked: number }> {
  const { project, server, signal } = turn;
  const importers = new Set(await project.files.words.mentioning(moduleWord(origin), signal));
  const ranked = missing.toSorted((a, b) => Number(importers.has(b)) - Number(importers.has(a)));
  const deadline = performance.now() + PATIENCE_MS;
  const paths: string[] = [];
  let asked = 0;
  for (const path of ranked.slice(0, MAX_FILES)) {
    if (asked >= FEW_FILES && performance.now() > deadline) break;
    await project.files.open(server, [path]);
    if (await isUnresolvedIn(turn, path, name)) paths.push(path);
    asked++;
  }
  return { paths, unasked: missing.length - asked };
}

async function isUnresolvedIn(turn: Turn, path: string, name: string): Promise<boolean> {
  const { documents, offers, diagnostics, lineBreaks } = turn.server;
  const text = documents.get(path)?.text;
  const canTell = offers.get("textDocument/definition") && offers.get("textDocument/hover");
  if (text === undefined || !canTell) return true;
  const lines = new LineMap(text, lineBreaks);
  for (const offset of findWord(text, name).slice(0, MAX_PLACES)) {
    const at = { textDocument: { uri: toUri(path) }, position: lines.positionAt(offset) };
    const definitions = await askLocations(turn, "textDocument/definition", at);
    if (definitions.some(({ uri }) => toPath(uri) !== path)) continue;
    const description = await askHover(turn, at);
    if (definitions.length === 0) {
      // Of a comment or a string, a server says nothing at all.
      if (description !== "") return true;
    } else if (UNTYPED.test(description)) {
      // A failed import counts as the name's declaration.
      const items = await diagnostics.live(path, turn.signal);
      if (items?.some((it) => isError(it) && isImportFailure(describe(it))) ?? true) return true;
    }
  }
  return false;
}
