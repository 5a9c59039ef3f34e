/**
 * Counts the mistyped anchors and wrong paths that are applied, and what anchors cost.
 *
 * @module
 */
import { DistinctScheme } from "../../hashline/anchors/distinct_scheme.ts";
import { formatRows } from "../../hashline/mod.ts";
import { seeded } from "../../hashline/testing/outside_changes.ts";
import { playSlips } from "../../hashline/testing/slips.ts";
import { printTable } from "../report.ts";
import { loadTokenizers } from "../tokens.ts";

const CONVERSATIONS = [{ files: 10, lines: 300 }, { files: 25, lines: 2000 }];
const PRICED_ANCHORS = 150_000;

/** Prints the table of slips, and tells whether `distinct` refused each with what was meant. */
export async function measureSlips(trials: number, seed: number): Promise<boolean> {
  const rows = [];
  let missed = 0;
  for (const scheme of ["distinct", "short"] as const) {
    for (const { files, lines } of CONVERSATIONS) {
      // A tenth of the trials is plenty to see a rate of several per cent.
      const count = scheme === "short" ? Math.ceil(trials / 10) : trials;
      const { typos, wrongPaths } = await playSlips(
        { scheme, files, lines, trials: count },
        seeded(seed),
      );
      if (scheme === "distinct") missed += 2 * count - typos.pointed - wrongPaths.pointed;
      rows.push({
        "Anchors": `\`${scheme}\``,
        "Lines shown": files * lines,
        "Trials of each": count,
        "Typos applied": typos.applied,
        "Wrong paths applied": wrongPaths.applied,
      });
    }
  }
  printTable("Mistyped anchors and wrong paths", rows);
  return missed === 0;
}

/** Prints the stretches of `distinct` anchors that add the same number of tokens to their rows. */
export async function measureAnchorTokens(): Promise<void> {
  const scheme = new DistinctScheme();
  // Every second row has its number, and each follows another.
  const print = (anchor: string, id: number) =>
    `a;\n${
      formatRows([{ anchor, line: 12, text: "a" }], { lineNumbers: id % 2 ? "all" : "none" })
    }`;
  const counters = Object.values(await loadTokenizers());
  const bare = counters.map((count) => [0, 1].map((id) => count(print("a", id)) - 1));
  const stretches: { From: number; To: number; "Tokens at most": number }[] = [];
  for (let id = 0; id < PRICED_ANCHORS; id++) {
    const row = print(scheme.spell(id), id);
    const tokens = Math.max(...counters.map((count, index) => count(row) - bare[index][id % 2]));
    const last = stretches.at(-1);
    if (last && tokens <= last["Tokens at most"]) last.To = id + 1;
    else stretches.push({ From: id + 1, To: id + 1, "Tokens at most": tokens });
  }
  printTable("The cost of distinct anchors, in o200k and DeepSeek's tokenizer", stretches);
}
