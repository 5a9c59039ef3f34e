/**
 * Plays the same trials with every tool, on Bun, which oh-my-pi needs. Prints the tallies as JSON.
 *
 * @module
 */
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { makeTrial, seeded, textOf, type Trial } from "../../hashline/testing/outside_changes.ts";
import { judge, playTrial, REPLACEMENT, type Verdict } from "../../hashline/testing/play_trial.ts";
import { toApplyPatch, toOhMyPi } from "../edit_forms.ts";
import { applyDiff, ohMyPi } from "./peers.ts";

/** Counts by tool. A valid edit is one whose lines all survived the change. */
export type Tallies = Record<
  string,
  Record<
    "trials" | "wrong" | "wrongGuesses" | "valid" | "applied",
    number
  >
>;

const SOURCE = /\.(js|ts|c|cc|h|hh|py|go|rs|java|css|md|yml)$/;
const MAX_FILES = 2000;

const [corpus, trials, seed, changes] = process.argv.slice(2);
const random = seeded(Number(seed));
const paths = readdirSync(corpus, { recursive: true, encoding: "utf8" })
  .filter((path) => SOURCE.test(path)).sort().map((path) => join(corpus, path))
  .filter((path) => statSync(path).isFile() && statSync(path).size < 40_000);
const files = paths.filter((_, index) => index % Math.ceil(paths.length / MAX_FILES / 4) === 0)
  .map((path) => readFileSync(path, "utf8").replace(/^\uFEFF/, "").split(/\r?\n/).slice(0, -1))
  .filter((lines) => lines.length >= 50 && lines.every((line) => line.length < 500))
  .slice(0, MAX_FILES);

const hunksOf = (
  { first, count }: Trial,
) => [{ first: first + 1, removed: count, added: [REPLACEMENT] }];

const TOOLS: Record<string, (trial: Trial) => Verdict | Promise<Verdict>> = {
  "Ours": playTrial,
  async "oh-my-pi"(trial) {
    const fs = new ohMyPi.InMemoryFilesystem();
    const snapshots = new ohMyPi.InMemorySnapshotStore();
    const patch = toOhMyPi("file", snapshots.record("file", textOf(trial.before)), hunksOf(trial));
    await fs.writeText("file", textOf(trial.after));
    await new ohMyPi.Patcher({ fs, snapshots }).apply(ohMyPi.Patch.parse(patch)).catch(() => {});
    return judge(trial, await fs.readText("file"));
  },
  "applyDiff"(trial) {
    const patch = toApplyPatch(trial.before.map(({ text }) => text), hunksOf(trial));
    try {
      return judge(trial, applyDiff(textOf(trial.after), patch));
    } catch {
      return "refused";
    }
  },
};

const tallies: Tallies = {};
for (let round = 0; round < Number(trials); round++) {
  const trial = makeTrial(files[random(files.length)], random, Number(changes));
  for (const [name, play] of Object.entries(TOOLS)) {
    const verdict = await play(trial);
    const tally = tallies[name] ??= {
      trials: 0,
      wrong: 0,
      wrongGuesses: 0,
      valid: 0,
      applied: 0,
    };
    tally.trials++;
    if (verdict === "wrong") tally.wrong++;
    if (verdict === "wrong" && trial.ambiguous) tally.wrongGuesses++;
    if (verdict === "applied") tally.applied++;
    if (trial.expected >= 0) tally.valid++;
  }
}
console.log(JSON.stringify({ files: files.length, tallies }));
