/**
 * How an agent does a task with each tool set. Calls that need no result of each other go in one
 * message. `docs/benchmarks/bill.md` states these policies in words.
 *
 * @module
 */
import type { ToolCall } from "../../tests/driver/mod.ts";
import { toAnchoredEdit, toBatch, toReplacements } from "../edit_forms.ts";
import { Reading } from "./reading.ts";
import type { Place, Task } from "./task.ts";

/** The steps of a task. */
export const STEPS = ["find", "read", "edit", "check", "commit"] as const;

/** One of them. */
export type Step = typeof STEPS[number];

/** Sends calls in one message, unless there are none, and resolves to their results. */
export type Send = (step: Step, calls: readonly ToolCall[]) => Promise<string[]>;

/** Does a task. */
export type Policy = (task: Task, send: Send) => Promise<void>;

/** Lines that our `grep` is asked for on each side of a hit. */
const CONTEXT = 6;

/** The plugin's tools: declarations by name, other places by `grep` with context, and one batch. */
export const anchored: Policy = async (task, send) => {
  await find(task, send);
  const readings = task.changed.map((file) => new Reading(file));
  await read(readings, send, ({ file: { path, places } }) => {
    const others = places.filter(({ symbol }) => !symbol);
    const symbol = [...new Set(places.flatMap(({ symbol }) => symbol ?? []))].join(", ");
    const calls: ToolCall[] = symbol ? [["read", { file_path: path, symbol }]] : [];
    if (others.length) calls.push(["grep", { pattern: anyOf(others), path, context: CONTEXT }]);
    return calls;
  });
  while (await read(readings, send, (reading) => reading.nextWindows()));

  const files = readings.map(({ file: { path, hunks }, seen }) => ({
    path,
    edits: hunks.map((hunk) => toAnchoredEdit(hunk, (line) => seen.get(line)!)),
  }));
  await send("edit", [...files.length ? [["edit", toBatch(files)] as const] : [], ...writes(task)]);
  await send("check", [["git_diff", {}]]);
  await send("commit", [["git_commit", { message: task.message, paths: ["."] }]]);
};

/** The built-ins, used sparingly: `grep` for line numbers, then windows. */
export const windows: Policy = async (task, send) => {
  const hits = await find(task, send);
  const isLocated = (before: string, { line }: Place) =>
    hits.includes(`Line ${line}: ${before.split("\n")[line - 1]}`);
  await send(
    "find",
    task.changed.flatMap(({ path, before, places }): ToolCall[] => {
      const lost = places.filter((place) => !isLocated(before, place));
      return lost.length ? [["grep", { pattern: anyOf(lost), path }]] : [];
    }),
  );
  const readings = task.changed.map((file) => new Reading(file));
  while (await read(readings, send, (reading) => reading.nextWindows()));
  await finishWithBuiltIns(task, send);
};

/** The built-ins, used plainly: each file from its top, page by page, as far as is needed. */
export const pages: Policy = async (task, send) => {
  await find(task, send);
  const readings = task.changed.map((file) => new Reading(file));
  const nextPage = ({ file, seen, unseen }: Reading): ToolCall[] =>
    unseen.length
      ? [["read", { file_path: file.path, ...seen.size && { offset: seen.size + 1 } }]]
      : [];
  while (await read(readings, send, nextPage));
  await finishWithBuiltIns(task, send);
};

/** One search of the project for the longest clue, which is taken to reveal all the task's files. */
async function find({ changed }: Task, send: Send): Promise<string> {
  const [pattern] = changed.flatMap(({ places }) => places.map(({ clue }) => clue))
    .sort((a, b) => b.length - a.length);
  return (await send("find", pattern ? [["grep", { pattern }]] : [])).join("");
}

/** Sends each file's calls and learns from their results. Resolves to whether there were any. */
async function read(
  readings: readonly Reading[],
  send: Send,
  callsFor: (reading: Reading) => ToolCall[],
): Promise<boolean> {
  const planned = readings.flatMap((reading) =>
    callsFor(reading).map((call) => ({ reading, call }))
  );
  const results = await send("read", planned.map(({ call }) => call));
  planned.forEach(({ reading }, index) => reading.learn(results[index]));
  return planned.length > 0;
}

async function finishWithBuiltIns(task: Task, send: Send): Promise<void> {
  const edits = task.changed.flatMap(({ path, before, hunks }) =>
    toReplacements(before, hunks, { gap: 2 })
      .map((edit): ToolCall => ["edit", { file_path: path, ...edit }])
  );
  await send("edit", [...edits, ...writes(task)]);
  await send("check", [["bash", { command: "git diff", description: "Show changes" }]]);
  const message = `'${task.message.replaceAll("'", `'\\''`)}'`;
  const command = `${
    task.created.length ? "git add -A && git commit -m" : "git commit -am"
  } ${message}`;
  await send("commit", [["bash", { command, description: "Commit" }]]);
}

function writes({ created }: Task): ToolCall[] {
  return created.map(({ path, after }) => ["write", { file_path: path, content: after }]);
}

function anyOf(places: readonly Place[]): string {
  return [...new Set(places.map(({ clue }) => clue))].join("|");
}
