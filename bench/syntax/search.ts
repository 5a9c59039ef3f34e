/**
 * Times searches of a tree of files, through the library and through DSH, beside the ast-grep CLI.
 *
 * @module
 */
import { statSync } from "node:fs";
import { Workspace } from "../../hashline/mod.ts";
import { astGrep, Syntax } from "../../hashline/syntax/mod.ts";
import { run } from "../../scripts/run.ts";
import { astGrepCommand } from "../../tests/ast_grep/cli.ts";
import { drive } from "../../tests/driver/mod.ts";
import { memoryOf, peakMemory, race } from "../measure.ts";
import { formatBytes, formatRatio, formatTime, printTable } from "../report.ts";
import { filesIn, peerMatches } from "./inputs.ts";

/** Two rare names, two common ones, and two patterns with no name: one rare, one everywhere. */
const PATTERNS = [
  "setTimeout($A, $$$)",
  "new AbortController($$$A)",
  "JSON.stringify($A)",
  "return $A",
  "$A ? $A : $B",
  "$A($$$)",
];

/** Prints the times for the TypeScript files in `root`. */
export async function search(
  root: string,
  patterns: readonly string[] = PATTERNS,
): Promise<void> {
  const files = filesIn(root, ".ts");
  const bytes = files.reduce((sum, file) => sum + statSync(file).size, 0);
  const syntax = new Syntax();
  const rows: Record<string, string | number>[] = [];
  const options = { workspace: root, timeoutMs: 900_000 };
  const peak = await drive(options, async ({ call, pid }) => {
    for (const pattern of patterns) {
      let round = 0;
      let count = "";
      // A new name in each round, so that only the trees are warm and never the pattern.
      const fresh = () => pattern.replaceAll("$A", `$A${round++}`);
      const library = async () => {
        const found = await astGrep(syntax, new Workspace({ root }), fresh(), {
          language: "ts",
        });
        count = `${found.totalHits}${found.atLeast ? "+" : ""}`;
      };
      await syntax.close();
      const cold = await race({ library }, { rounds: 1, warmups: 0 });
      const tool = async () => {
        await call("ast_grep", {
          pattern: fresh(),
          language: "ts",
        });
      };
      await tool();
      const times = await race({
        library,
        tool,
        peer: () =>
          run([...astGrepCommand(pattern, "ts"), "."], {
            cwd: root,
            noThrow: true,
          }),
        peerPage: () => peerMatches(root, pattern, "ts", 100),
      }, { rounds: 3, warmups: 0 });
      const versus = ({ median }: { median: number }) =>
        `${formatTime(median)} (${formatRatio(times.peer.median, median)})`;
      rows.push({
        "Pattern": `\`${pattern}\``,
        "Matches": count,
        "CLI": formatTime(times.peer.median),
        "CLI, first 100": formatTime(times.peerPage.median),
        "Library, warm": versus(times.library),
        "In DSH, warm": versus(times.tool),
        "Library, cold": versus(cold.library),
      });
    }
    return memoryOf(pid).peak;
  });
  await syntax.close();
  printTable(
    `First page and count, ${files.length} files, ${formatBytes(bytes)}`,
    rows,
  );
  const peer = await peakMemory(
    [...astGrepCommand("$A ? $A : $B", "ts"), "."],
    { cwd: root },
  );
  console.log(
    `\nPeak memory: all of DSH ${formatBytes(peak)}; the CLI ${formatBytes(peer)}.`,
  );
}
