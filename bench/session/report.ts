/**
 * Compares sessions.
 *
 * @module
 */
import { printTable } from "../report.ts";
import type { Bill } from "./bill.ts";
import { BUILT_INS, type Transcript } from "./transcript.ts";

const COLUMNS: Record<keyof Bill, string> = {
  messages: "Messages",
  calls: "Calls",
  failedCalls: "Failed",
  written: "Written",
  results: "Results",
  prompt: "Prompt",
  total: "Bill",
};

const GROUPS: Record<string, (task: NonNullable<Transcript["task"]>) => boolean> = {
  "All": () => true,
  "Bugs and features": ({ kind }) => kind === "bug" || kind === "feature",
  "Restructuring and navigation": ({ kind }) => kind === "restructuring" || kind === "navigation",
  "Held out": ({ heldOut }) => heldOut === true,
};

/** One tool set against the built-ins, on the tasks that both played. */
export interface Comparison {
  tasks: number;
  /** Each side's mean for a task, summed over the tasks. */
  ours: Bill & { passed: number };
  builtIns: Bill & { passed: number };
}

/** Prints each session's bill, then each label's tool sets as shares of the built-ins. */
export function printReport(sessions: ReadonlyMap<string, Transcript>): void {
  printTable(
    "Sessions, in o200k tokens",
    [...sessions].map(([name, { label, tools, task, verdict, stopped, bill }]) => ({
      Session: name,
      Label: label,
      Task: task?.name ?? "",
      Tools: tools,
      Outcome: [verdict && (verdict.passed ? "passed" : "FAILED"), stopped].filter(Boolean)
        .join(", "),
      ...cells((key) => bill[key]),
    })),
  );
  for (const [label, played] of Map.groupBy(sessions.values(), ({ label }) => label)) {
    const rows = [];
    for (const tools of new Set(played.map(({ tools }) => tools))) {
      if (tools === BUILT_INS) continue;
      for (const [group, includes] of Object.entries(GROUPS)) {
        const chosen = played.filter(({ task }) => task && includes(task));
        const { tasks, ours, builtIns } = compare(chosen, tools);
        if (tasks === 0) continue;
        rows.push({
          Tools: tools,
          Tasks: `${group} (${tasks})`,
          Passed: `${round(ours.passed)} / ${round(builtIns.passed)}`,
          ...cells((key) =>
            key === "failedCalls"
              ? `${round(ours[key])} / ${round(builtIns[key])}`
              : (ours[key] / builtIns[key]).toFixed(2)
          ),
        });
      }
    }
    if (rows.length > 0) {
      printTable(`${label}: as a share of the built-ins, or ours / theirs`, rows);
    }
  }
}

/** Compares `tools` with the built-ins. A task weighs the same however often it was played. */
export function compare(played: readonly Transcript[], tools: string): Comparison {
  const zero = () => ({
    passed: 0,
    ...Object.fromEntries(Object.keys(COLUMNS).map((key) => [key, 0])) as Record<
      keyof Bill,
      number
    >,
  });
  const comparison = { tasks: 0, ours: zero(), builtIns: zero() };
  for (const sessions of Map.groupBy(played, ({ task }) => task?.name).values()) {
    const ours = sessions.filter((session) => session.tools === tools);
    const builtIns = sessions.filter((session) => session.tools === BUILT_INS);
    if (ours.length === 0 || builtIns.length === 0) continue;
    comparison.tasks++;
    addMean(comparison.ours, ours);
    addMean(comparison.builtIns, builtIns);
  }
  return comparison;
}

function addMean(sum: Comparison["ours"], sessions: readonly Transcript[]): void {
  for (const { bill, verdict } of sessions) {
    if (verdict?.passed) sum.passed += 1 / sessions.length;
    for (const key of Object.keys(COLUMNS) as (keyof Bill)[]) {
      sum[key] += bill[key] / sessions.length;
    }
  }
}

function cells(value: (key: keyof Bill) => string | number): Record<string, string | number> {
  return Object.fromEntries(
    Object.entries(COLUMNS).map(([key, title]) => [title, value(key as keyof Bill)]),
  );
}

function round(value: number): number {
  return Number(value.toFixed(1));
}
