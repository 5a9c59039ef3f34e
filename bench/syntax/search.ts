/**
 * Times a project's first search, and a later one, beside the ast-grep CLI.
 *
 * @module
 */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Languages } from "../../hashline/syntax/mod.ts";
import { loadGrammar } from "../../hashline/syntax/parser/load_grammar.ts";
import { compile } from "../../hashline/syntax/pattern/compile.ts";
import { mayMatch } from "../../hashline/syntax/pattern/match.ts";
import { run } from "../../scripts/run.ts";
import { DENO, NODE } from "../../scripts/setup.ts";
import { astGrepCommand } from "../../tests/ast_grep/cli.ts";
import { installedCommand } from "../../tests/driver/mod.ts";
import { median, race } from "../measure.ts";
import { formatRatio, formatTime, printTable } from "../report.ts";
import { corpus, filesIn, nameOf, typescriptTree } from "./inputs.ts";

const ROUNDS = 3;

/** Prints the table. It throws if the two count different matches. */
export async function search(): Promise<void> {
  const tree = ["2,000 files", await typescriptTree(2000), "ts"];
  const searches = [
    [...tree, "setTimeout($A, $$$)"],
    [...tree, "JSON.stringify($A)"],
    [...tree, "$A ? $A : $B"],
    [nameOf("javascript"), await corpus("javascript"), "js", "$A && $A.$B"],
    [nameOf("python"), await corpus("python"), "py", "$A.get($B)"],
  ];
  const script = join(import.meta.dirname!, "search_process.ts");
  const packed = new URL("../hashline/mod.js", pathToFileURL(await installedCommand()));
  const onNode = [NODE, script, packed.href];
  const onDeno = [DENO, "run", "-A", script, import.meta.resolve("../../hashline/mod.ts")];
  const rows = [];
  for (const [name, cwd, language, pattern] of searches) {
    const rounds: { peer: number; node: number; deno: number; later: number }[] = [];
    for (let round = 0; round < ROUNDS; round++) {
      const start = performance.now();
      const peer = await run([...astGrepCommand(pattern, language), "--json=stream", "."], { cwd });
      const elapsed = performance.now() - start;
      const timeOurs = async (command: string[]) => {
        const ours = JSON.parse((await run([...command, cwd, language, pattern])).stdout);
        assert.equal(ours.totalHits, peer.stdout.trimEnd().split("\n").length, pattern);
        return ours;
      };
      const [node, deno] = [await timeOurs(onNode), await timeOurs(onDeno)];
      rounds.push({ peer: elapsed, node: node.first, deno: deno.first, later: deno.later });
    }
    const [peer, node, deno, later] = (["peer", "node", "deno", "later"] as const)
      .map((key) => median(rounds.map((round) => round[key])));
    rows.push({
      "Code": name,
      "Pattern": `\`${pattern}\``,
      "CLI": formatTime(peer),
      "First, Node": formatRatio(node, peer),
      "First, Deno": formatRatio(deno, peer),
      "Parsing alone": formatRatio(await timeParsing(cwd, language, pattern), peer),
      "Later": formatRatio(later, peer),
    });
  }
  printTable("Search", rows);
}

/**
 * The least that a first search could take on Deno: a parser that is already optimised, on the
 * files that the pattern does not rule out, with the work shared evenly among the workers.
 */
async function timeParsing(folder: string, language: string, pattern: string): Promise<number> {
  const grammar = await loadGrammar(new Languages().named(language), () => false);
  const compiled = compile(grammar, pattern);
  const texts = filesIn(folder).map((file) => readFileSync(file, "utf8"))
    .filter((text) => mayMatch(text, compiled));
  const parse = () => texts.forEach((text) => grammar.parse(text).delete());
  const timings = await race({ parse }, { rounds: 1 });
  return timings.parse.min / Math.min(4, availableParallelism());
}
