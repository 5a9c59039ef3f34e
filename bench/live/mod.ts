/**
 * The bill of a live model: each task once with the plugin and once without, against the endpoint of
 * whoever gives a key. `docs/benchmarks/bill.md` has the options.
 *
 * @module
 */
import { existsSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { parseArgs } from "node:util";
import { ROOT } from "../../scripts/run.ts";
import { printReport } from "../session/report.ts";
import { playSession } from "../session/session.ts";
import { saveTranscript, type Transcript } from "../session/transcript.ts";
import { findTask, TASKS } from "../tasks/catalogue.ts";
import { checkTask } from "../tasks/check.ts";
import { usersPath } from "../users_path.ts";
import { playFromEndpoint } from "./endpoint.ts";

// A name of our own, so that a key which is set for daily work never pays for a benchmark.
const key = process.env.BENCH_API_KEY;
if (!key) {
  console.log("Skipped: this benchmark pays for a model. Set BENCH_API_KEY to run it.");
  process.exit();
}
// The judge runs what the model wrote, with this process's environment.
delete process.env.BENCH_API_KEY;

const { values } = parseArgs({
  options: {
    "url": { type: "string", default: "https://api.deepseek.com" },
    "model": { type: "string" },
    "task": { type: "string", multiple: true },
    "max-messages": { type: "string", default: "40" },
    "clones": { type: "string" },
    "sessions": { type: "string", default: join(ROOT, ".sessions") },
  },
});
const tasks = values.task?.map(findTask) ?? TASKS;
const clones = values.clones && usersPath(values.clones);
const maxMessages = Number(values["max-messages"]);
if (!Number.isInteger(maxMessages) || maxMessages < 1) {
  throw new RangeError(`--max-messages takes a whole number, not "${values["max-messages"]}".`);
}
const endpoint = { url: values.url, key, model: values.model, maxMessages };
const label = `live ${values.model ?? "default model"}`;

// Nothing is paid for until every judge is known to work on this machine.
for (const task of tasks) await checkTask(task, clones);

const played = new Map<string, Transcript>();
try {
  for (const work of tasks) {
    for (const plugin of [true, false]) {
      const transcript = await playSession(
        { work, plugin, label, clones },
        playFromEndpoint(endpoint),
      );
      const name = unusedName(`${work.name}.${transcript.tools}`);
      saveTranscript(join(usersPath(values.sessions), name), transcript);
      played.set(name, transcript);
      console.error(`${name}: ${transcript.verdict?.passed ? "passed" : "failed"}`);
    }
  }
} finally {
  if (played.size > 0) printReport(played);
}

function unusedName(stem: string): string {
  let run = 1;
  while (existsSync(join(usersPath(values.sessions), `${stem}.${run}`))) run++;
  return `${stem}.${run}`;
}
