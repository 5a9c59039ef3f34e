/**
 * Times a project's first search, and a later one, beside the ast-grep CLI.
 *
 * @module
 */
import assert from "node:assert/strict";
import { join } from "node:path";
import { run } from "../../scripts/run.ts";
import { DENO } from "../../scripts/setup.ts";
import { astGrepCommand } from "../../tests/ast_grep/cli.ts";
import { median } from "../measure.ts";
import { formatRatio, formatTime, printTable } from "../report.ts";
import { corpus, nameOf, typescriptTree } from "./inputs.ts";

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
  const rows = [];
  for (const [name, cwd, language, pattern] of searches) {
    const script = join(import.meta.dirname!, "search_process.ts");
    const rounds: { peer: number; first: number; later: number }[] = [];
    for (let round = 0; round < ROUNDS; round++) {
      const start = performance.now();
      const peer = await run([...astGrepCommand(pattern, language), "--json=stream", "."], { cwd });
      const elapsed = performance.now() - start;
      const ours = JSON.parse(
        (await run([DENO, "run", "-A", script, cwd, language, pattern])).stdout,
      );
      assert.equal(ours.totalHits, peer.stdout.trimEnd().split("\n").length, pattern);
      rounds.push({ ...ours, peer: elapsed });
    }
    const [peer, first, later] = (["peer", "first", "later"] as const)
      .map((key) => median(rounds.map((round) => round[key])));
    rows.push({
      "Code": name,
      "Pattern": `\`${pattern}\``,
      "CLI": formatTime(peer),
      "First": formatRatio(first, peer),
      "Later": formatRatio(later, peer),
    });
  }
  printTable("Search", rows);
}
