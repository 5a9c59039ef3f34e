/**
 * Times `grep` over 10,000 real files: those of DSH's own installation.
 *
 * @module
 */
import { copyFileSync, mkdirSync, readdirSync, realpathSync, statSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { Workspace } from "../../hashline/mod.ts";
import { scratchFolder } from "../../tests/driver/mod.ts";
import { HOST, installHost } from "../../scripts/setup.ts";
import { memoryOf } from "../measure.ts";
import { driveBoth } from "../probe.ts";
import { formatBytes, formatRatio, formatTime, printTable } from "../report.ts";
import { takeTurns } from "./turns.ts";

const FILES = 10_000;
const PATTERNS = [
  "noSuchNameAnywhere",
  "FS_STALE_VERSION",
  "AbortController",
  "throw new \\w+Error",
  "return",
];

/** Prints the table. */
export async function timeGrep(): Promise<void> {
  await installHost();
  const { workspace, bytes } = copyTree();
  const library = new Workspace({ root: workspace });
  await driveBoth({ workspace }, async (ours, builtIn) => {
    const rows = [];
    for (const pattern of PATTERNS) {
      let theirs = { text: "", isError: false, ms: 0 };
      let hits = 0;
      const ms = await takeTurns({
        ours: async () => (await ours.succeed("grep", { pattern })).ms,
        builtIn: async () => (theirs = await builtIn.call("grep", { pattern })).ms,
        async library() {
          const start = performance.now();
          hits = (await library.grep(pattern)).totalHits;
          return performance.now() - start;
        },
      }, 7);
      const found = Number(/Found (?:\d+ of )?(\d+) match/.exec(theirs.text)?.[1] ?? 0);
      if (!theirs.isError && found !== hits) {
        throw new Error(`${pattern} has ${hits} hits, and ${found} for the built-in`);
      }
      rows.push({
        "Pattern": `\`${pattern}\``,
        "Hits": hits.toLocaleString("en"),
        "Built-in": formatTime(ms.builtIn) + (theirs.isError ? ", fails" : ""),
        "Ours": formatTime(ms.ours),
        "Speed-up": formatRatio(ms.builtIn, ms.ours),
        "Library": formatTime(ms.library),
        "Peak memory, built-in": formatBytes(memoryOf(builtIn.pid).peak),
        "Ours, so far": formatBytes(memoryOf(ours.pid).peak),
      });
    }
    printTable(`grep over ${FILES.toLocaleString("en")} files, ${formatBytes(bytes)}`, rows);
  });
}

/** Copies the first source files in path order, leaving out bundles of over 200 kB. */
function copyTree(): { workspace: string; bytes: number } {
  const modules = realpathSync(join(HOST, "node_modules"));
  const workspace = scratchFolder();
  const paths = readdirSync(modules, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && /\.[cm]?[jt]s$/.test(entry.name))
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => statSync(path).size <= 200_000).sort().slice(0, FILES);
  let bytes = 0;
  for (const path of paths) {
    const target = join(workspace, relative(modules, path).replaceAll("node_modules", "modules"));
    mkdirSync(dirname(target), { recursive: true });
    copyFileSync(path, target);
    bytes += statSync(target).size;
  }
  return { workspace, bytes };
}
