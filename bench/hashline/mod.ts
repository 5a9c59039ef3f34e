/**
 * Hashline beside DSH's built-ins, oh-my-pi and `applyDiff`: time, memory and tokens.
 *
 * Options: `--only files,grep,library,tokens`; `--lines 200,20000`; and for the tokens of edits,
 * `--repo PATH[@REVISION]` (repeatable) and `--commits N`.
 *
 * @module
 */
import process from "node:process";
import { parseArgs } from "node:util";
import { loadCorpora } from "../commits.ts";
import { installPeers } from "../peers.ts";
import { timeFilesInHost } from "./host_files.ts";
import { timeGrep } from "./host_grep.ts";
import { timeLibraries } from "./library.ts";
import { countTokens } from "./token_counts.ts";

const args = process.argv.slice(2);
const { values } = parseArgs({
  args,
  strict: false,
  options: { only: { type: "string" }, lines: { type: "string" } },
});
const sizes = String(values.lines ?? "200,20000,200000").split(",").map(Number);
const parts: Record<string, () => Promise<void>> = {
  files: () => timeFilesInHost(sizes),
  grep: timeGrep,
  library: () => timeLibraries(sizes),
  tokens: async () => countTokens(await loadCorpora(args)),
};

await installPeers(import.meta.dirname!);
for (const name of values.only ? String(values.only).split(",") : Object.keys(parts)) {
  if (!parts[name]) throw new RangeError(`--only takes ${Object.keys(parts)}, not "${name}"`);
  await parts[name]();
}
