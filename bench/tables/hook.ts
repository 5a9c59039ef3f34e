/**
 * What the row adds to a `write` call in the real DSH.
 *
 * @module
 */
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { fixTables } from "../../fix_tables/mod.ts";
import { drive } from "../../tests/driver/mod.ts";
import { NODE } from "../../scripts/setup.ts";
import { median } from "../measure.ts";
import type { Peers } from "../peers.ts";
import { formatBytes, formatTime, printTable } from "../report.ts";
import { loadTokenizers } from "../tokens.ts";
import { hasTable, raggedTable } from "./inputs.ts";

const ROUNDS = 15;

/**
 * Times calls inside the host, without the model's round trip. Its one tool takes the content from
 * a file and calls `write` with it, so that the conversation does not grow from round to round.
 */
const STOPWATCH = `
  import { readFileSync } from "node:fs";
  export const inject = ["tools"];
  export function apply(ctx) {
    ctx.tools.register({
      name: "time_write",
      description: "Times a write.",
      parameters: { type: "object", properties: {} },
      output: { schema: { type: "string" }, render: (_, text) => [{ type: "text", text }] },
      async execute({ from, to }, { agent, signal }) {
        const args = { file_path: to, content: readFileSync(from, "utf8") };
        const start = performance.now();
        const call = { callId: crypto.randomUUID(), name: "write", arguments: args, agent, signal };
        const { content } = await ctx.tools.execute(call);
        const ms = performance.now() - start;
        return JSON.stringify({ ms, last: content.at(-1).text.split("\\n").at(-1) });
      },
    });
  }`;

/** Prints the time that aligning adds to a call, and its cost in tokens. */
export async function benchHook(
  documents: readonly string[],
  { modules }: Peers,
): Promise<void> {
  const ragged = documents.filter((text) => hasTable(text) && fixTables(text).changedLines > 0)
    .sort((a, b) => a.length - b.length);
  const usual = ragged[ragged.length >> 1];
  const inputs = [raggedTable(5), usual, `${usual}\n`.repeat(10)];
  const files = Object.fromEntries(
    inputs.map((text, index) => [`${index}.in`, text]),
  );
  const builtIns = { id: "hashline", disabled: true };
  const oxfmt = {
    command: NODE,
    commandArgs: [join(modules, "oxfmt/bin/oxfmt")],
  };
  const setups = {
    "Before hashline's write": [],
    "After the built-in write": [builtIns],
    "After the built-in write, oxfmt as `command`": [builtIns, {
      id: "md-fix-tables",
      config: oxfmt,
    }],
  };

  const rows = [];
  let sentence = "";
  let report = "";
  for (const [setup, patch] of Object.entries(setups)) {
    const cells = await drive(
      { files, patch, extraPlugins: [STOPWATCH] },
      async (agent) => {
        sentence = /^Markdown tables .*$/m.exec(agent.system())![0];
        const columns = [];
        for (const [from, text] of Object.entries(files)) {
          // The same text under another extension is the same call without the row's work.
          const times = { md: [] as number[], txt: [] as number[] };
          for (let round = 0; round < ROUNDS; round++) {
            for (const extension of ["md", "txt"] as const) {
              const to = `docs/${from}${round}.${extension}`;
              const { ms, last } = JSON.parse(
                await agent.call("time_write", { from, to }),
              );
              assert.equal(
                last.startsWith("[md-fix-tables] realigned"),
                extension === "md",
                last,
              );
              if (extension === "md") {
                report = last.replace(to, "docs/design.md");
              }
              times[extension].push(ms);
            }
          }
          const cell = `${formatTime(median(times.md))} / ${formatTime(median(times.txt))}`;
          columns.push([formatBytes(Buffer.byteLength(text)), cell]);
        }
        return Object.fromEntries(columns);
      },
    );
    rows.push({ Aligning: setup, ...cells });
  }
  printTable("A `write` call in DSH: with aligning / without", rows);

  const { o200k, deepseek } = await loadTokenizers();
  printTable(
    "Tokens",
    Object.entries({ "The prompt sentence": sentence, "A report line": report })
      .map(([name, text]) => ({
        Text: name,
        o200k: o200k(text),
        DeepSeek: deepseek(text),
      })),
  );
}
