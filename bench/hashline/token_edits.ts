/**
 * Writes real commits in each tool's form, applies them, and counts arguments and results.
 *
 * @module
 */
import { createTwoFilesPatch } from "diff";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { run } from "../../scripts/run.ts";
import { BUN } from "../../scripts/setup.ts";
import { type Corpus, type FileChange, holdsCommit, splitLines } from "../commits.ts";
import {
  parseAnchors,
  toAnchoredEdit,
  toApplyPatch,
  toBatch,
  toReplacements,
} from "../edit_forms.ts";
import type { Side } from "../probe.ts";
import { printTable } from "../report.ts";
import type { Tokenizers } from "../tokens.ts";
import { loadApplyDiff } from "./contenders.ts";

type Changed = Required<FileChange>;

/** What one tool was sent for one commit, what it answered, and whether the bytes came out right. */
interface Exchange {
  sent: string[];
  answered?: string[];
  isRight: boolean;
}

/** Prints the table. New files are left out, as every tool writes them whole. */
export async function countEdits(
  tokenizers: Tokenizers,
  ours: Side,
  builtIn: Side,
  corpora: readonly Corpus[],
): Promise<void> {
  const commits = corpora.flatMap(({ commits }) => commits)
    .map(({ files }) => files.filter((file): file is Changed => file.before !== undefined))
    .filter((files) => files.length);
  const each = async (exchange: (files: Changed[]) => Promise<Exchange>) => {
    const exchanges = [];
    for (const files of commits) exchanges.push(await exchange(files));
    return exchanges;
  };
  const forms: Record<string, Exchange[]> = {
    "Ours, short forms, a call per file": await each((files) => byAnchor(ours, files, "short")),
    "Ours, one call per commit": await each((files) => byAnchor(ours, files, "batch")),
    "Ours, objects with line hints": await each((files) => byAnchor(ours, files, "long")),
    "`old_string`, three lines of context": await each((files) => byText(builtIn, files, 3)),
    "`old_string`, fewest unique lines": await each((files) => byText(builtIn, files, 0)),
    "`apply_patch`; result as a unified diff": await each(byApplyPatch),
    "oh-my-pi": await byOhMyPi(ours.workspace, commits),
  };
  const mean = (texts: string[]) =>
    [tokenizers.o200k, tokenizers.deepseek]
      .map((count) => texts.reduce((sum, text) => sum + count(text), 0) / commits.length)
      .map(Math.round).join(" / ");
  const added = commits.flat().flatMap(({ hunks }) => hunks.map((hunk) => hunk.added.join("\n")));
  printTable(
    `Tokens per commit, mean of ${commits.length} (o200k / DeepSeek)`,
    [
      ...Object.entries(forms).map(([Form, exchanges]) => ({
        Form,
        "Calls": (exchanges.flatMap(({ sent }) => sent).length / commits.length).toFixed(1),
        "Arguments": mean(exchanges.flatMap(({ sent }) => sent)),
        "Results": exchanges[0].answered ? mean(exchanges.flatMap((each) => each.answered!)) : "",
        "Wrong or refused": exchanges.filter(({ isRight }) => !isRight).length,
      })),
      {
        "Form": "The new lines alone",
        "Arguments": mean(added.map((text) => JSON.stringify(text))),
      },
    ],
  );
  const failed = Object.entries(forms).find(([form, exchanges]) =>
    form.startsWith("Ours") && exchanges.some(({ isRight }) => !isRight)
  );
  if (failed) throw new Error(`"${failed[0]}" did not reproduce every commit`);
}

function restore(side: Side, files: readonly Changed[]): void {
  for (const { path, before } of files) {
    mkdirSync(dirname(join(side.workspace, path)), { recursive: true });
    writeFileSync(join(side.workspace, path), before);
  }
}

async function send(side: Side, files: readonly Changed[], calls: object[]): Promise<Exchange> {
  const answered = [];
  for (const args of calls) answered.push((await side.call("edit", args)).text);
  const isRight = files.every((file) =>
    holdsCommit(file, readFileSync(join(side.workspace, file.path), "utf8"))
  );
  return { sent: calls.map((args) => JSON.stringify(args)), answered, isRight };
}

async function byAnchor(
  side: Side,
  files: readonly Changed[],
  style: "short" | "batch" | "long",
): Promise<Exchange> {
  restore(side, files);
  const planned = [];
  for (const { path, hunks } of files) {
    const edits = [];
    for (const hunk of hunks) {
      const window = { offset: Math.max(1, hunk.first - 10), limit: hunk.removed + 20 };
      const anchors = parseAnchors(
        (await side.succeed("read", { file_path: path, ...window })).text,
      );
      const markerOf = (line: number) => anchors.get(line) + (style === "long" ? `:${line}` : "");
      edits.push(toAnchoredEdit(hunk, markerOf, style !== "long"));
    }
    planned.push({ path, edits });
  }
  const calls = style === "batch" ? [toBatch(planned)] : planned.map((file) => toBatch([file]));
  return await send(side, files, calls);
}

async function byText(side: Side, files: readonly Changed[], context: number): Promise<Exchange> {
  restore(side, files);
  for (const { path } of files) await side.succeed("read", { file_path: path, limit: 1 });
  const calls = files.flatMap(({ path, before, hunks }) =>
    toReplacements(before, hunks, { context }).map((edit) => ({ file_path: path, ...edit }))
  );
  return await send(side, files, calls);
}

async function byApplyPatch(files: readonly Changed[]): Promise<Exchange> {
  const applyDiff = await loadApplyDiff();
  const diffs = files.map(({ before, hunks }) => toApplyPatch(splitLines(before), hunks));
  const sections = files.map(({ path }, index) => `*** Update File: ${path}\n${diffs[index]}`);
  return {
    sent: [JSON.stringify({ input: ["*** Begin Patch", ...sections, "*** End Patch"].join("\n") })],
    answered: files.map(({ path, before, after }) =>
      createTwoFilesPatch(path, path, before, after, undefined, undefined, { context: 3 })
        .replace(/^[^]*?(?=^\+\+\+ )/m, "")
    ),
    isRight: files.every(({ before, after }, index) => applyDiff(before, diffs[index]) === after),
  };
}

async function byOhMyPi(folder: string, commits: readonly Changed[][]): Promise<Exchange[]> {
  const input = join(folder, "commits.json");
  writeFileSync(input, JSON.stringify(commits));
  const { stdout } = await run([BUN, join(import.meta.dirname!, "oh_my_pi_worker.ts"), input]);
  return JSON.parse(stdout);
}
