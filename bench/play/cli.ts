/**
 * `npm run play`: be the model of a real DSH from the shell, one command a message.
 *
 * Whatever `call` does not need is imported on first use, as a session runs it many times.
 *
 * @module
 */
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { text } from "node:stream/consumers";
import { parseArgs } from "node:util";
import { ROOT } from "../../scripts/run.ts";
import { usersPath } from "../users_path.ts";
import type { Command, HolderOptions } from "./holder.ts";
import { parseCalls } from "./parse_calls.ts";

const USAGE = `Usage: npm run -s play -- COMMAND

  tasks                        List the tasks.
  check [TASK…]                Check that each judge fails before its commit and passes after it.
  start NAME --task TASK       Start a session, and print what the model is given.
  start NAME --folder FOLDER   The same in a folder of yours, which is changed in place.
  show NAME                    Print that again.
  call NAME [TOOL [JSON]]…     Send one message, and print its results. With no TOOL, the calls
                               come from standard input, each as TOOL JSON on a new line.
  finish NAME [ANSWER]         End the session, judge it, and save its transcript and bill.
  report [NAME…]               Compare the sessions that have ended.

Options of start:
  --built-ins        Play without the plugin.
  --plugin TARBALL   Play with a packed plugin in place of this checkout's.
  --prompt TEXT      What the user asks about FOLDER.
  --label TEXT       Who plays, and how. A report compares sessions with the same label.
  --clones FOLDER    Take the task's project from a clone in FOLDER, not from GitHub.
  --env NAME=VALUE   Set a variable for DSH, such as DSH_PERMISSION_MODE. Repeatable.
  --patch JSON       Patch rows for DSH, such as [{"id":"git-tools","disabled":true}].
  --idle MINUTES     End the session after this long without a command (30).

Sessions are kept in .sessions/ in the checkout, or in --sessions FOLDER.`;

const OPTIONS = {
  "task": { type: "string" },
  "folder": { type: "string" },
  "built-ins": { type: "boolean" },
  "plugin": { type: "string" },
  "prompt": { type: "string" },
  "label": { type: "string", default: "play" },
  "clones": { type: "string" },
  "env": { type: "string", multiple: true },
  "patch": { type: "string", default: "[]" },
  "idle": { type: "string", default: "30" },
  "sessions": { type: "string" },
  "help": { type: "boolean", short: "h" },
} as const;

type Values = ReturnType<typeof parseArgs<{ options: typeof OPTIONS }>>["values"];

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({ options: OPTIONS, allowPositionals: true });
  const [command, ...operands] = positionals;
  const [name, ...rest] = operands;
  const sessions = values.sessions ? usersPath(values.sessions) : join(ROOT, ".sessions");
  if (values.help || command === undefined) return console.log(USAGE);
  if (command === "tasks") return await listTasks();
  if (command === "check") {
    return await check(operands, values.clones && existingPath(values.clones));
  }
  if (command === "report") return await report(sessions, operands);
  if (!["start", "show", "call", "finish"].includes(command)) {
    throw new Error(`There is no command "${command}".\n\n${USAGE}`);
  }
  if (!/^\w[\w.-]*$/.test(name ?? "")) {
    throw new Error(`${command} needs a session's name, of letters, digits, "_", "." and "-".`);
  }

  const folder = join(sessions, name);
  if (command === "start") {
    const { startSession } = await import("./start.ts");
    await startSession(folder, await toHolderOptions(values));
  }
  if (!existsSync(folder)) throw new Error(`There is no session "${name}". Start it first.`);
  if (command === "call") {
    const written = rest.map((word) =>
      word.trimStart().startsWith("{") ? word.trim() : `\n${word}`
    );
    const calls = parseCalls(rest.length > 0 ? written.join("") : await text(process.stdin));
    console.log(await send(folder, { calls }));
  } else if (command === "finish") {
    await send(folder, { answer: rest.join(" ") || "Done." });
    await report(sessions, [name]);
    console.log(`The transcript is ${join(folder, "transcript.txt")}.`);
  } else {
    console.log(readFileSync(join(folder, "opening.txt"), "utf8"));
  }
}

function existingPath(path: string): string {
  if (!existsSync(usersPath(path))) throw new Error(`${usersPath(path)} does not exist.`);
  return usersPath(path);
}

async function toHolderOptions(values: Values): Promise<HolderOptions> {
  const { task, folder, prompt, plugin, clones, label } = values;
  if (!task === !folder) throw new Error("Give either --task or --folder.");
  if (task && prompt) throw new Error("A task has its own prompt: --prompt goes with --folder.");
  if (plugin && values["built-ins"]) throw new Error("Give either --plugin or --built-ins.");
  const idleMinutes = Number(values.idle);
  if (!(idleMinutes > 0)) {
    throw new Error(`--idle takes a number of minutes, not "${values.idle}".`);
  }
  const env = (values.env ?? []).map((setting) => {
    const match = /^(\w+)=(.*)$/s.exec(setting);
    if (!match) throw new Error(`--env takes NAME=VALUE, not "${setting}".`);
    return match.slice(1);
  });
  const { findTask } = await import("../tasks/catalogue.ts");
  return {
    work: folder
      ? { folder: existingPath(folder), prompt: prompt ?? "Work in this folder." }
      : findTask(task!),
    plugin: plugin ? existingPath(plugin) : !values["built-ins"],
    label,
    clones: clones && existingPath(clones),
    env: Object.fromEntries(env),
    patch: JSON.parse(values.patch),
    idleMinutes,
  };
}

async function send(folder: string, command: Command): Promise<string> {
  const ended = `This session has ended. What is left of it is in ${folder}.`;
  if (!existsSync(join(folder, "address"))) throw new Error(ended);
  const response = await fetch(readFileSync(join(folder, "address"), "utf8"), {
    method: "POST",
    body: JSON.stringify(command),
  }).catch((cause) => Promise.reject(new Error(ended, { cause })));
  if (!response.ok) throw new Error(await response.text() || ended);
  return await response.text();
}

async function listTasks(): Promise<void> {
  const { TASKS } = await import("../tasks/catalogue.ts");
  const { printTable } = await import("../report.ts");
  printTable(
    "Tasks",
    TASKS.map(({ name, kind, repository, heldOut }) => ({
      "Task": name,
      "Kind": kind,
      "Project": repository,
      "Held out": heldOut ? "yes" : "",
    })),
  );
}

async function check(names: readonly string[], clones?: string): Promise<void> {
  const { findTask, TASKS } = await import("../tasks/catalogue.ts");
  const { checkTask } = await import("../tasks/check.ts");
  for (const task of names.length > 0 ? names.map(findTask) : TASKS) {
    try {
      await checkTask(task, clones);
      console.log(`${task.name}: fails before, passes after`);
    } catch (error) {
      console.error((error as Error).message);
      process.exitCode = 1;
    }
  }
}

async function report(sessions: string, names: readonly string[]): Promise<void> {
  const { loadTranscripts } = await import("../session/transcript.ts");
  const { printReport } = await import("../session/report.ts");
  const ended = loadTranscripts(sessions);
  const missing = names.find((name) => !ended.has(name));
  if (missing) throw new Error(`No session "${missing}" has ended in ${sessions}.`);
  if (ended.size === 0) throw new Error(`No session has ended in ${sessions}.`);
  printReport(names.length > 0 ? new Map(names.map((name) => [name, ended.get(name)!])) : ended);
}

try {
  await main();
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
