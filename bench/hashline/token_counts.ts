/**
 * Counts what the tools cost in tokens, from the text that a real DSH exchanges.
 *
 * @module
 */
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT } from "../../scripts/run.ts";
import { listSources } from "../../scripts/sources.ts";
import { type Corpus, HOW_TO_GIVE_CLONES } from "../commits.ts";
import { parseAnchors } from "../edit_forms.ts";
import { driveBoth, type Side } from "../probe.ts";
import { printTable } from "../report.ts";
import { loadTokenizers, type Tokenizers } from "../tokens.ts";
import { countEdits } from "./token_edits.ts";

/** Prints the tables. Without corpora, reads are counted on this project's source. */
export async function countTokens(corpora: readonly Corpus[]): Promise<void> {
  const tokenizers = await loadTokenizers();
  await driveBoth({}, async (ours, builtIn) => {
    printSchemas(tokenizers, ours, builtIn);
    await printReads(tokenizers, ours, builtIn, corpora);
    if (corpora.length) await countEdits(tokenizers, ours, builtIn, corpora);
    else console.log(`\nThe tokens of edits are counted on real commits. ${HOW_TO_GIVE_CLONES}`);
  });
}

function printSchemas(tokenizers: Tokenizers, ours: Side, builtIn: Side): void {
  const schemas = (side: Side, names: string[]) =>
    side.tools().filter(({ name }) => names.includes(name)).map((tool) => JSON.stringify(tool));
  const prompt = (side: Side, opening: RegExp) =>
    side.system().split("\n\n").filter((paragraph) => opening.test(paragraph));
  const pair = ["read", "edit"];
  const all = [...pair, "write", "grep", "undo_last_edit"];
  const guidance = prompt(ours, /^Use read /);
  if (guidance.length !== 1) throw new Error("The prompt's section on anchors was not found");
  const whole = (side: Side) => [
    side.system().replaceAll(side.workspace, ""),
    ...side.tools().map((tool) => JSON.stringify(tool)),
  ];
  const texts = {
    "Ours: `read`, `edit`": [...schemas(ours, pair), ...guidance],
    "Built-in: `read`, `edit`": [
      ...schemas(builtIn, pair),
      ...prompt(builtIn, /^Use the (read|edit) tool/),
    ],
    "oh-my-pi: the prompt of `edit` alone": [
      readFileSync(
        join(import.meta.dirname!, "node_modules/@oh-my-pi/hashline/src/prompt.md"),
        "utf8",
      ),
    ],
    "Ours: with `write`, `grep`, undo": [...schemas(ours, all), ...guidance],
    "Built-in: with `write`, `grep`": [
      ...schemas(builtIn, all),
      ...prompt(builtIn, /^Use the (read|edit|write|grep) tool/),
    ],
    "A whole request, with the bundle": whole(ours),
    "A whole request, without": whole(builtIn),
  };
  printTable(
    "Tokens of schemas and prompt",
    Object.entries(texts).map(([Tools, parts]) => ({
      Tools,
      "o200k": tokenizers.o200k(parts.join("\n")),
      "DeepSeek": tokenizers.deepseek(parts.join("\n")),
    })),
  );
}

async function printReads(
  tokenizers: Tokenizers,
  ours: Side,
  builtIn: Side,
  corpora: readonly Corpus[],
): Promise<void> {
  const files = new Map(
    corpora.length
      ? corpora.flatMap(({ name, commits }) =>
        commits.flatMap(({ files }) =>
          files.map((file) => [`${name}/${file.path}`, file.after] as const)
        )
      )
      : listSources().map((path) => [path, readFileSync(join(ROOT, path), "utf8")] as const),
  );
  const rows = [];
  for (const [Read, limit] of [["The first page", 2000], ["40 lines", 40]] as const) {
    const totals = { lines: 0, ours: [0, 0], builtIn: [0, 0], raw: [0, 0] };
    const add = (key: "ours" | "builtIn" | "raw", text: string) => {
      totals[key][0] += tokenizers.o200k(text);
      totals[key][1] += tokenizers.deepseek(text);
    };
    for (const [file_path, text] of files) {
      const read = async (side: Side, limit: number) => {
        mkdirSync(dirname(join(side.workspace, file_path)), { recursive: true });
        writeFileSync(join(side.workspace, file_path), text);
        return (await side.succeed("read", { file_path, limit })).text;
      };
      const page = await read(ours, limit);
      const shown = parseAnchors(page).size;
      add("ours", page);
      add("builtIn", await read(builtIn, shown));
      add("raw", text.split("\n").slice(0, shown).join("\n"));
      totals.lines += shown;
    }
    const extra = (key: "ours" | "builtIn") =>
      totals[key].map((sum, index) => ((sum - totals.raw[index]) / totals.lines).toFixed(2))
        .join(" / ");
    rows.push({
      Read,
      "Files": files.size,
      "Lines": totals.lines.toLocaleString("en"),
      "Built-in": extra("builtIn"),
      "Ours": extra("ours"),
    });
  }
  printTable("Tokens per line over the raw text, headers included (o200k / DeepSeek)", rows);
}
