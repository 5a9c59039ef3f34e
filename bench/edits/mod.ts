/**
 * `edit` and `write` on real commits. `--only host`, `honest` or `moves` runs one part, and
 * `--verbose` lists each refusal and warning.
 *
 * @module
 */
import process from "node:process";
import { HOW_TO_GIVE_CLONES, loadCorpora } from "../commits.ts";
import { loadTokenizers } from "../tokens.ts";
import { replayHonestEdits } from "./honest.ts";
import { restructureInHost } from "./in_host.ts";
import { compareMoves } from "./moves.ts";

const args = process.argv.slice(2);
const runs = (part: string) => !args.includes("--only") || args.includes(part);
const { o200k } = await loadTokenizers();
const corpora = await loadCorpora(args);

if (runs("host")) await restructureInHost(o200k);
if (corpora.length === 0) console.log(`\n${HOW_TO_GIVE_CLONES}`);
else {
  if (runs("honest")) await replayHonestEdits(corpora, args.includes("--verbose"));
  if (runs("moves")) await compareMoves(corpora, o200k);
}
