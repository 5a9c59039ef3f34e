/**
 * Counts wrong edits: from mistyped anchors and wrong paths, and after random outside changes to
 * real files.
 *
 * Options: `--trials N` (100,000), `--seed N` (1), and `--corpus FOLDER` for files other than
 * those of the installed DSH.
 *
 * @module
 */
import { join } from "node:path";
import process from "node:process";
import { parseArgs } from "node:util";
import { run } from "../../scripts/run.ts";
import { BUN, HOST, installHost, installPackages } from "../../scripts/setup.ts";
import { printTable } from "../report.ts";
import { usersPath } from "../users_path.ts";
import { measureAnchorTokens, measureSlips } from "./slips.ts";
import type { Tallies } from "./worker.ts";

const { values } = parseArgs({
  options: {
    trials: { type: "string", default: "100000" },
    seed: { type: "string", default: "1" },
    corpus: { type: "string" },
  },
});
if (!await measureSlips(Number(values.trials), Number(values.seed))) process.exitCode = 1;
await measureAnchorTokens();

await installPackages(import.meta.dirname!);
if (!values.corpus) await installHost();

const corpus = values.corpus ? usersPath(values.corpus) : join(HOST, "node_modules");
const worker = join(import.meta.dirname!, "worker.ts");
const percent = (part: number, whole: number) => `${(100 * part / whole).toFixed(2)}%`;

const rows = [];
// Two changes can leave exactly the text of one, so there no tool can reach zero.
for (const [changes, trials] of [[1, Number(values.trials)], [2, Number(values.trials) / 5]]) {
  const { stdout } = await run([BUN, worker, corpus, `${trials}`, values.seed, `${changes}`]);
  const { files, tallies }: { files: number; tallies: Tallies } = JSON.parse(stdout);
  console.log(`${trials} trials on ${files} files`);
  for (const [name, tally] of Object.entries(tallies)) {
    rows.push({
      "Changes": changes,
      "Tool": name,
      "Trials": tally.trials,
      "Wrong": tally.wrong,
      "Between twins": tally.wrongGuesses,
      "Valid edits applied": percent(tally.applied, tally.valid),
    });
  }
  if (changes === 1 && tallies.Ours.wrong > 0) process.exitCode = 1;
}
printTable("Edits after outside changes", rows);
