/**
 * The browser half beside the host's own cards, in the real web UI.
 *
 * Usage: `npm run bench -- client [--rounds N]`
 *
 * @module
 */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import type { Page } from "playwright-core";
import { driveWeb, packedPlugin, type ToolCall, type Turn } from "../../tests/driver/mod.ts";
import { browse, CHROMIUM, type Tab } from "../../tests/web/browser.ts";
import { median } from "../measure.ts";
import { formatBytes, formatTime, printTable } from "../report.ts";
import { timeLoad, timeOpening } from "./timing.ts";

const { values } = parseArgs({ options: { rounds: { type: "string", default: "5" } } });
const ROUNDS = Number(values.rounds);
const CARDS = 200;
const CONTENDERS = ["ours", "host"];

const react = dirname(createRequire(import.meta.url).resolve("react"));
const source = readFileSync(join(react, "cjs/react.development.js"), "utf8").split("\n");
// A page ends at 46 kB, so only short lines make one of 2,000.
const short = source.filter((line) => /^[^*/`]{1,28}$/.test(line));
const toText = (lines: string[]) => `${lines.join("\n")}\n`;
const PARTS = Array.from({ length: 20 }, (_, index) => `part${index}.js`);
const FILES = {
  "short.js": toText(Array.from({ length: 2000 }, (_, index) => short[index % short.length])),
  "real.js": toText(source.slice(0, 1000)),
  ...Object.fromEntries(PARTS.map((name, index) => [
    name,
    toText(["// first second third", ...source.slice(index * 120, index * 120 + 200)]),
  ])),
};

/** The calls whose cards are opened, each with the lines that it shows. */
const LARGE: [label: string, lines: number, ToolCall][] = [
  ["read, 2,000 short lines", 2000, ["read", { file_path: "short.js" }]],
  ["read, 1,000 real lines", 1000, ["read", { file_path: "real.js" }]],
  ["diff, 2,000 real lines", 2000, ["write", {
    file_path: "real.js",
    content: toText(source.slice(0, 1000).map((line) => `${line} // changed`)),
  }]],
];

/** For each file, four reads, three searches and three edits, which both sets of tools accept. */
function everydayCalls(file_path: string): ToolCall[] {
  return [
    ...[1, 20, 60, 100].map((offset): ToolCall => ["read", { file_path, offset, limit: 100 }]),
    ...["function", "return", "var "]
      .map((pattern): ToolCall => ["grep", { pattern, path: file_path }]),
    ...[["// first", "// 1st"], ["second third", "2nd third"], ["2nd third", "2nd 3rd"]]
      .map(([old_string, new_string]): ToolCall => ["edit", { file_path, old_string, new_string }]),
  ];
}

async function play(turn: Turn, messages: ToolCall[][]): Promise<void> {
  for (const calls of messages) await turn.callAll(calls);
  turn.finish();
}

/** Each contender's results, taken in turns. */
async function inTurns<T>(pages: Page[], measure: (page: Page) => Promise<T>): Promise<T[][]> {
  const results: T[][] = pages.map(() => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const at of round % 2 ? [1, 0] : [0, 1]) results[at].push(await measure(pages[at]));
  }
  return results;
}

function middle<Key extends string>(all: Record<Key, number>[], key: NoInfer<Key>): string {
  return formatTime(median(all.map((each) => each[key])));
}

async function compare(tabs: Tab[]): Promise<void> {
  const pages = tabs.map(({ page }) => page);
  for (const { send, page } of tabs) {
    await play(await send(), PARTS.map(everydayCalls));
    await timeLoad(page, CARDS);
  }
  const loads = await inTurns(pages, (page) => timeLoad(page, CARDS));
  printTable(
    `Reloading a conversation of ${CARDS} cards (target: no slower than the host's)`,
    loads.map((all, at) => ({
      of: CONTENDERS[at],
      "on screen": middle(all, "painted"),
      fastest: formatTime(Math.min(...all.map(({ painted }) => painted))),
      processor: middle(all, "processor"),
    })),
  );

  for (const { send } of tabs) await play(await send(), LARGE.map(([, , call]) => [call]));
  const rows = [];
  for (const [index, [card, lines]] of LARGE.entries()) {
    const results = await inTurns(pages, (page) => timeOpening(page, CARDS + index, lines));
    for (const [at, all] of results.entries()) {
      rows.push({
        card,
        of: CONTENDERS[at],
        "first time": formatTime(all[0].painted),
        "on screen": middle(all, "painted"),
        "every line": middle(all, "complete"),
        processor: middle(all, "processor"),
      });
    }
  }
  printTable("Opening a card (target: 100 ms)", rows);
}

const bundle = readFileSync(join(dirname(await packedPlugin()), "dist/plugin/client.js"));
printTable("The bundle (target: 80 kB)", [{
  minified: formatBytes(bundle.length),
  gzipped: formatBytes(gzipSync(bundle).length),
}]);

assert.ok(CHROMIUM, "This benchmark needs chromium on PATH.");
const withTab = (plugin: boolean, script: (tab: Tab) => Promise<void>) =>
  driveWeb({ plugin, files: FILES, timeoutMs: 900_000 }, (web) => browse(web, {}, script));
await withTab(true, (ours) => withTab(false, (host) => compare([ours, host])));
