/**
 * From what size folding a file pays, on the source files that real commits changed.
 *
 * @module
 */
import { Buffer } from "node:buffer";
import process from "node:process";
import { formatRows, Workspace } from "../../hashline/mod.ts";
import { outliner, Syntax } from "../../hashline/syntax/mod.ts";
import { memoryFiles } from "../../hashline/testing/memory_files.ts";
import { type FileChange, HOW_TO_GIVE_CLONES, loadCorpora, splitLines } from "../commits.ts";
import { printTable } from "../report.ts";
import { loadTokenizers } from "../tokens.ts";

/** The smallest size of each group of files, in kB. */
const SIZES = [4, 8, 12, 16, 24, 48];
/** The tokens of results that cost as much as one more message in ordinary use. */
const MESSAGE_TOKENS = 1700;

/** Tokens of rows. */
interface Costs {
  bytes: number;
  whole: number;
  outline: number;
  /** The declarations that the commit changed. */
  parts: number;
}

const { o200k } = await loadTokenizers();
const corpora = await loadCorpora(process.argv.slice(2));
const syntax = new Syntax();
const measured: Costs[] = [];
for (const file of corpora.flatMap(({ commits }) => commits).flatMap(({ files }) => files)) {
  const costs = await measure(file);
  if (costs) measured.push(costs);
}
await syntax.close();

if (corpora.length === 0) console.log(`\n${HOW_TO_GIVE_CLONES}`);
else {
  printTable(
    "Folded, as a share of whole",
    SIZES.map((from, index) => {
      const to = SIZES[index + 1] ?? Infinity;
      const group = measured.filter(({ bytes }) => bytes >= from * 1000 && bytes < to * 1000);
      return {
        "From (kB)": from,
        Files: group.length,
        "Reads what it changes": shareOf(group, 1),
        "Three times that": shareOf(group, 3),
      };
    }),
  );
}

/** Nothing for a file that is new, small or does not fold. */
async function measure({ path, before = "", hunks }: FileChange): Promise<Costs | undefined> {
  const bytes = Buffer.byteLength(before);
  if (bytes < SIZES[0] * 1000 || path.endsWith(".md")) return undefined;
  const files = memoryFiles(new Map([[path, before]]));
  const workspace = new Workspace({ files, outliner: outliner(syntax) });
  const folded = await workspace.read(path, { foldOverBytes: 1 });
  if (folded.view !== "folded") return undefined;
  const last = splitLines(before).length;
  const places = hunks.slice(0, 100).map(({ first }) => `${path}:${Math.min(first, last)}`);
  const [parts] = (await workspace.readMany(places)).files;
  const [whole, outline, changed] = [await workspace.read(path), folded, parts]
    .map(({ rows }) => o200k(formatRows(rows)));
  return { bytes, whole, outline, parts: changed };
}

/** @param wanted How many times the changed declarations' tokens the model goes on to read. */
function shareOf(group: readonly Costs[], wanted: number): string {
  let [folded, unfolded] = [0, 0];
  for (const { whole, outline, parts } of group) {
    folded += outline + MESSAGE_TOKENS + Math.min(whole, wanted * parts);
    unfolded += whole;
  }
  return (folded / unfolded).toFixed(2);
}
