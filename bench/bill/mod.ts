/**
 * The whole bill: real commits replayed as scripted tasks in a real DSH, with the plugin's tools
 * and with the built-ins. No live model takes part.
 *
 * Options: `--repo PATH[@REVISION]` (repeatable), `--commits N`, and `--transcripts FILE` to save
 * every call and result as JSON.
 *
 * @module
 */
import { writeFileSync } from "node:fs";
import process from "node:process";
import { parseArgs } from "node:util";
import { Workspace } from "../../hashline/mod.ts";
import { outliner, Syntax } from "../../hashline/syntax/mod.ts";
import { driveWeb } from "../../tests/driver/mod.ts";
import { type Commit, type Corpus, HOW_TO_GIVE_CLONES, loadCorpora } from "../commits.ts";
import { printTable } from "../report.ts";
import { loadTokenizers } from "../tokens.ts";
import { anchored, pages, type Policy, windows } from "./policies.ts";
import { Checkout, replay } from "./replay.ts";
import { type Task, toTask } from "./task.ts";
import { type Played, printBill } from "./totals.ts";

const args = process.argv.slice(2);
const { values } = parseArgs({ args, strict: false, options: { transcripts: { type: "string" } } });
const corpora = await loadCorpora(args);
if (corpora.length === 0) {
  console.log(`Skipped: this benchmark replays real commits. ${HOW_TO_GIVE_CLONES}`);
  process.exit();
}

const tasks = await prepareTasks(corpora);
const [ours, sparing, plain] = await Promise.all([
  play(anchored, true),
  play(windows, false),
  play(pages, false),
]);
const played: Played = { "Ours": ours, "Built-ins, windows": sparing, "Built-ins, pages": plain };
if (values.transcripts) writeFileSync(String(values.transcripts), JSON.stringify(played));

printTable(
  "Commits, all reproduced",
  corpora.map(({ name, head, commits }) => ({
    "Project": name,
    "From": head.slice(0, 12),
    "Back to": commits.at(-1)!.hash.slice(0, 12),
    "Commits": commits.length,
    "Files": commits.flatMap(({ files }) => files).length,
    "Hunks": commits.flatMap(({ files }) => files.flatMap(({ hunks }) => hunks)).length,
    "With tables realigned": ours.filter((each) => each.project === name && each.realigned).length,
  })),
);
printBill(played, await loadTokenizers());

async function prepareTasks(corpora: readonly Corpus[]): Promise<Map<Commit, Task>> {
  const syntax = new Syntax();
  const tasks = new Map<Commit, Task>();
  for (const { clone, commits } of corpora) {
    const checkout = await Checkout.of(clone);
    const workspace = new Workspace({ root: checkout.folder });
    const outline = async (path: string) =>
      await outliner(syntax)(await workspace.open(path)) ?? [];
    for (const commit of commits) {
      await checkout.rewind(commit);
      tasks.set(commit, await toTask(commit, outline));
    }
  }
  await syntax.close();
  return tasks;
}

function play(policy: Policy, plugin: boolean): Promise<Played[string]> {
  return driveWeb({ plugin, timeoutMs: 60_000 + 10_000 * tasks.size }, async (web) => {
    const transcripts = [];
    for (const { name: project, clone, commits } of corpora) {
      const checkout = await Checkout.of(clone);
      for (const commit of commits) {
        const transcript = await replay(web, checkout, commit, tasks.get(commit)!, policy);
        transcripts.push({ project, ...transcript });
      }
    }
    return transcripts;
  });
}
