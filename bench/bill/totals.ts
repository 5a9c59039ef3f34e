/**
 * Adds transcripts up and prints the bill.
 *
 * @module
 */
import { printTable } from "../report.ts";
import type { Tokenizers } from "../tokens.ts";
import { type Step, STEPS } from "./policies.ts";
import type { Transcript } from "./replay.ts";

/** The transcripts of one tool set and policy, each with its project's name. Ours come first. */
export type Played = Record<string, (Transcript & { project: string })[]>;

type Count = (text: string) => number;

const MEASURES = {
  calls: "Calls",
  requests: "Model requests",
  written: "Tokens written",
  results: "Tokens of results",
  opening: "Tokens of prompt and schemas",
  once: "Tokens read, each once",
  resent: "Tokens read, over all requests",
};

type Bill = Record<keyof typeof MEASURES, number>;

/** Prints the means per task: in all, by step, and by project. */
export function printBill(played: Played, tokenizers: Tokenizers): void {
  const counters = { DeepSeek: remember(tokenizers.deepseek), o200k: remember(tokenizers.o200k) };
  const [ours, ...peers] = Object.keys(played);
  const compare = (value: (side: string) => number) => ({
    [ours]: format(value(ours)),
    ...Object.fromEntries(peers.map((peer) => [
      peer,
      `${format(value(peer))} (${(value(ours) / value(peer)).toFixed(2)})`,
    ])),
  });
  for (const [name, count] of Object.entries(counters)) {
    printTable(
      `Mean of ${played[ours].length} tasks in ${name} tokens; in brackets, ours as a share of it`,
      Object.entries(MEASURES).map(([key, Measure]) => ({
        Measure,
        ...compare((side) => meanBill(played[side], count)[key as keyof Bill]),
      })),
    );
  }

  const cells = (bill: (side: string) => Bill, keys: (keyof Bill)[]) =>
    Object.fromEntries(
      Object.keys(played).map((side) => [
        side,
        keys.map((key) => format(bill(side)[key])).join(" / "),
      ]),
    );
  const keys: (keyof Bill)[] = ["calls", "written", "results"];
  printTable(
    "By step: calls / tokens written / tokens of results (DeepSeek)",
    STEPS.map((Step) => ({
      Step,
      ...cells((side) => meanBill(played[side], counters.DeepSeek, Step), keys),
    })),
  );
  printTable(
    "By project: calls / tokens written / tokens of results (DeepSeek)",
    [...new Set(played[ours].map(({ project }) => project))].map((Project) => {
      const tasks = (side: string) => played[side].filter(({ project }) => project === Project);
      return { Project, ...cells((side) => meanBill(tasks(side), counters.DeepSeek), keys) };
    }),
  );
}

function meanBill(transcripts: readonly Transcript[], count: Count, only?: Step): Bill {
  const sum = { calls: 0, requests: 0, written: 0, results: 0, opening: 0, once: 0, resent: 0 };
  for (const { opening, messages } of transcripts) {
    let context = opening.reduce((total, text) => total + count(text), 0);
    sum.opening += context;
    sum.resent += context;
    sum.requests += messages.length + 1;
    for (const calls of messages) {
      for (const { step, written, result } of calls) {
        context += count(written) + count(result);
        if (only && step !== only) continue;
        sum.calls++;
        sum.written += count(written);
        sum.results += count(result);
      }
      sum.resent += context;
    }
  }
  sum.once = sum.opening + sum.results;
  const means = Object.entries(sum).map(([key, total]) => [key, total / transcripts.length]);
  return Object.fromEntries(means);
}

function remember(count: Count): Count {
  const counts = new Map<string, number>();
  return (text) => counts.get(text) ?? counts.set(text, count(text)).get(text)!;
}

function format(value: number): string {
  return value < 30 && !Number.isInteger(value)
    ? value.toFixed(1)
    : Math.round(value).toLocaleString("en");
}
