/**
 * Times `grep` over 10,000 real files, those of DSH's own installation, and counts what rows cost.
 *
 * @module
 */
import assert from "node:assert/strict";
import {
  appendFileSync,
  copyFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
} from "node:fs";
import { dirname, join, relative } from "node:path";
import { HOST, installHost } from "../../scripts/setup.ts";
import { scratchFolder } from "../../tests/driver/mod.ts";
import { parseAnchors } from "../edit_forms.ts";
import { takeTurns } from "../measure.ts";
import { driveBoth, type Side } from "../probe.ts";
import { formatPair, formatTime, printTable } from "../report.ts";
import { loadTokenizers } from "../tokens.ts";

const FILES = 10_000;
const PATTERNS = ["FS_STALE_VERSION", "AbortController", "return"];
/** Every file at this distance is read. */
const READ_STRIDE = 100;

/** Prints the tables. */
export async function timeGrep(): Promise<void> {
  await installHost();
  const { workspace, paths } = copyTree();
  await driveBoth({ workspace }, async (ours, builtIn) => {
    const tokens = await countRowTokens(
      ours,
      builtIn,
      paths.filter((_, at) => at % READ_STRIDE === 0),
    );
    const cells: Record<string, string> = {};
    const withFewHits = paths.map((path) => join(workspace, path))
      .filter((path) => readFileSync(path).includes(PATTERNS[0]));
    const searches = [
      { pattern: PATTERNS[0], changed: withFewHits },
      ...PATTERNS.map((pattern) => ({ pattern, changed: [] })),
    ];
    for (const { pattern, changed } of searches) {
      const counts = new Set<number>();
      const search = (side: Side) => async () => {
        // A changed file must be parsed anew before its hits are named.
        for (const path of changed) appendFileSync(path, "\n");
        const { text, ms } = await side.succeed("grep", { pattern });
        // Ours states a count only where it does not show every hit.
        counts.add(Number(/(\d+) matches/.exec(text)?.[1] ?? text.match(/^\w+:\d+\|/gm)!.length));
        return ms;
      };
      const ms = await takeTurns({ ours: search(ours), builtIn: search(builtIn) }, 9);
      assert.equal(counts.size, 1, `The sides count ${[...counts]} hits of ${pattern}`);
      const hits = `${[...counts][0].toLocaleString("en")} hits`;
      cells[changed.length ? `${hits}, files changed` : hits] = formatPair(
        ms.ours,
        ms.builtIn,
        formatTime,
      );
    }
    printTable("grep", [{ "Ours / built-in": "`grep`", ...cells }]);
    printTable("Tokens of a row", [{ "Ours / built-in": "Tokens added to a line", ...tokens }]);
  });
}

/** Counts in one conversation, so that anchors grow dearer as they do in use. */
async function countRowTokens(ours: Side, builtIn: Side, paths: string[]) {
  const { o200k } = await loadTokenizers();
  const cells: Record<string, string> = {};
  for (const [name, limit] of [["40 lines", 40], ["Whole pages", 2000]] as const) {
    const added = { ours: 0, builtIn: 0 };
    let lines = 0;
    for (const file_path of paths) {
      const page = (await ours.succeed("read", { file_path, offset: 1, limit })).text;
      const shown = parseAnchors(page).size;
      if (shown === 0) continue;
      const text = readFileSync(join(ours.workspace, file_path), "utf8");
      const raw = o200k(text.split(/\r?\n/).slice(0, shown).map(clip).join("\n"));
      added.ours += o200k(page) - raw;
      added.builtIn += o200k((await builtIn.succeed("read", { file_path, limit: shown })).text) -
        raw;
      lines += shown;
    }
    cells[name] = formatPair(added.ours, added.builtIn, (sum) => (sum / lines).toFixed(2));
  }
  return cells;
}

/** Both sides show this much of a line. */
function clip(line: string): string {
  return line.slice(0, 2000);
}

/** Copies the first source files in path order, leaving out bundles of over 200 kB. */
function copyTree(): { workspace: string; paths: string[] } {
  const modules = realpathSync(join(HOST, "node_modules"));
  const workspace = scratchFolder();
  const sources = readdirSync(modules, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && /\.[cm]?[jt]s$/.test(entry.name))
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => statSync(path).size <= 200_000).sort().slice(0, FILES);
  const paths = sources.map((source) => {
    const path = relative(modules, source).replaceAll("node_modules", "modules");
    mkdirSync(dirname(join(workspace, path)), { recursive: true });
    copyFileSync(source, join(workspace, path));
    return path;
  });
  return { workspace, paths };
}
