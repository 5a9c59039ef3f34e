/**
 * Races libraries on Node or Bun, and prints their median times as JSON.
 *
 * Arguments: a scratch folder, the file's lines, the edits in a batch, the rounds, the contenders.
 *
 * @module
 */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { race } from "../measure.ts";
import { CONTENDERS } from "./contenders.ts";
import { Copy, loadSample } from "./sample.ts";

const [folder, size, edits, rounds, ...names] = process.argv.slice(2);
const sample = loadSample(Number(size));
const targets = edits === "1" ? [sample.targets[16]] : sample.targets;

const lanes = new Map(
  await Promise.all(names.map(async (name, index) => {
    // With a source extension oh-my-pi parses the file, which no other contender here does.
    const path = join(folder, `${index}.txt`);
    writeFileSync(path, sample.text);
    const lane = { path, copy: new Copy(sample), prepare: await CONTENDERS[name](path, sample) };
    return [name, lane] as const;
  })),
);
let work: () => Promise<unknown>;
const timings = await race(Object.fromEntries(names.map((name) => [name, () => work()])), {
  rounds: Number(rounds),
  warmups: 2,
  before(name) {
    const { copy, prepare } = lanes.get(name)!;
    const lines = copy.lines.slice(0, -1);
    const hunks = copy.change(targets)
      .map(({ line, after }) => ({ first: line, removed: 1, added: [after] }));
    work = prepare(hunks, lines);
  },
});
for (const { path, copy } of lanes.values()) copy.verify(path);
console.log(JSON.stringify(timings));
