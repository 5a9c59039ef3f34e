/**
 * Counts the tokens that it takes to find and read one function, beside reading its file.
 *
 * @module
 */
import { readFileSync } from "node:fs";
import { type ReadOptions, Workspace } from "../../hashline/mod.ts";
import { outliner, type Syntax } from "../../hashline/syntax/mod.ts";
import { formatRead } from "../../tools/hashline/read_text.ts";
import { HASHLINE_SETTINGS } from "../../tools/hashline/settings.ts";
import { median } from "../measure.ts";
import { printTable } from "../report.ts";
import { loadTokenizers } from "../tokens.ts";
import { corpus, filesIn, LANGUAGES } from "./inputs.ts";

const FILES_PER_LANGUAGE = 15;
const FUNCTIONS_PER_FILE = 5;

/** `count` of `items`, evenly spaced. */
function spread<T>(items: readonly T[], count: number): T[] {
  const length = Math.min(count, items.length);
  return Array.from(
    { length },
    (_, at) => items[Math.floor((at + 0.5) * items.length / length)],
  );
}

/** Prints the shares, for files of 500 lines or more. */
export async function reading(syntax: Syntax, tree: string): Promise<void> {
  const { o200k } = await loadTokenizers();
  const percent = (share: number) => `${(100 * share).toFixed(1)}%`;
  const samples: {
    language: string;
    whole: number;
    outline: number;
    symbol: number;
  }[] = [];
  for (const language of LANGUAGES) {
    const root = language === "typescript" ? tree : await corpus(language);
    const workspace = new Workspace({ root, outliner: outliner(syntax) });
    const cost = async (
      path: string,
      options: ReadOptions = {},
    ): Promise<number> => {
      const page = await workspace.read(path, options);
      const rest = page.nextOffset ? await cost(path, { ...options, offset: page.nextOffset }) : 0;
      return o200k(formatRead(page, HASHLINE_SETTINGS({}))) + rest;
    };
    const long = filesIn(root).map((path) => ({
      path,
      text: readFileSync(path, "utf8"),
    }))
      .filter(({ text }) => text.split("\n").length > 500);
    for (const source of spread(long, FILES_PER_LANGUAGE)) {
      const functions = (await syntax.outline(source))!
        .filter(({ kind, local }) => !local && /function|method/.test(kind));
      const outline = await cost(source.path, { outline: true });
      const whole = await cost(source.path);
      for (const { path } of spread(functions, FUNCTIONS_PER_FILE)) {
        const symbol = await cost(source.path, { symbol: path.join(".") });
        samples.push({ language, whole, outline, symbol });
      }
    }
  }
  const rows = [...LANGUAGES, "all"].map((name) => {
    const own = samples.filter(({ language }) => name === "all" || language === name);
    const shares = own.map(({ whole, outline, symbol }) => (outline + symbol) / whole);
    const total = (key: "whole" | "outline" | "symbol") =>
      own.reduce((sum, sample) => sum + sample[key], 0);
    return {
      "Language": name,
      "Functions": own.length,
      "File": Math.round(total("whole") / own.length),
      "Outline": Math.round(total("outline") / own.length),
      "Symbol": Math.round(total("symbol") / own.length),
      "Share, in total": percent(
        (total("outline") + total("symbol")) / total("whole"),
      ),
      "Share, median": percent(median(shares)),
      "A fifth or less": percent(
        shares.filter((share) => share <= 0.2).length / own.length,
      ),
    };
  });
  printTable("Mean tokens to find and read one function (o200k)", rows);
}
