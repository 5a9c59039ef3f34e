/**
 * `edit` and `write` on real commits. `--verbose` lists each refusal and warning.
 *
 * @module
 */
import process from "node:process";
import { HOW_TO_GIVE_CLONES, loadCorpora } from "../commits.ts";
import { replayHonestEdits } from "./honest.ts";

const corpora = await loadCorpora(process.argv.slice(2));
if (corpora.length) await replayHonestEdits(corpora, process.argv.includes("--verbose"));
else console.log(HOW_TO_GIVE_CLONES);
