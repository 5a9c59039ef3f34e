/**
 * `edit` and `write` on real commits. `--only moves` or `--only honest` runs one part, and
 * `--verbose` lists each refusal and warning.
 *
 * @module
 */
import process from "node:process";
import { HOW_TO_GIVE_CLONES, loadCorpora } from "../commits.ts";
import { loadTokenizers } from "../tokens.ts";
import { replayHonestEdits } from "./honest.ts";
import { compareMoves } from "./moves.ts";

const args = process.argv.slice(2);
const runs = (part: string) => !args.includes("--only") || args.includes(part);
const { o200k } = await loadTokenizers();
const corpora = await loadCorpora(args);

if (corpora.length === 0) console.log(`\n${HOW_TO_GIVE_CLONES}`);
else {
  if (runs("moves")) await compareMoves(corpora, o200k);
  if (runs("honest")) await replayHonestEdits(corpora, args.includes("--verbose"));
}
