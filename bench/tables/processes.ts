/**
 * The command beside its peers as whole processes.
 *
 * @module
 */
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import process from "node:process";
import { fixTables } from "../../fix_tables/mod.ts";
import { packedPlugin, scratchFolder } from "../../tests/driver/mod.ts";
import { run } from "../../scripts/run.ts";
import { NODE } from "../../scripts/setup.ts";
import { race } from "../measure.ts";
import type { Peers } from "../peers.ts";
import { formatTime, printTable } from "../report.ts";
import { hasTable, raggedTable } from "./inputs.ts";

const TREE_FILES = 2000;

/** A program's command lines. Paths are added after them. */
interface Program {
  fix: string[];
  check: string[];
}

/** The peers run as native programs, without npm's launchers, and with their result caches off. */
async function listPrograms(
  { modules }: Peers,
): Promise<Record<string, Program>> {
  const native = (scope: string, name: string) => {
    const folder = readdirSync(join(modules, scope)).find((entry) => entry.includes(process.arch))!;
    return join(
      modules,
      scope,
      folder,
      process.platform === "win32" ? `${name}.exe` : name,
    );
  };
  const settings = scratchFolder({
    "rumdl.toml": '[global]\nenable = ["MD060"]\n[MD060]\nenabled = true\nstyle = "aligned"\n' +
      "[MD013]\nline-length = 0\n",
    "oxfmt.json": JSON.stringify({ embeddedLanguageFormatting: "off" }),
  });
  const rumdl = [
    native("@rumdl", "rumdl"),
    "fmt",
    "--no-cache",
    "-c",
    join(settings, "rumdl.toml"),
  ];
  const dprint = (verb: string, ...args: string[]) => [
    native("@dprint", "dprint"),
    verb,
    ...["--plugins", join(modules, "@dprint/markdown/plugin.wasm")],
    ...["--config-discovery=false", "--incremental=false", ...args],
  ];
  const oxfmt = [
    NODE,
    join(modules, "oxfmt/bin/oxfmt"),
    "-c",
    join(settings, "oxfmt.json"),
  ];
  const ours = [NODE, join(dirname(await packedPlugin()), "dist/fix_tables/cli.js")];
  const withCheck = (fix: string[]) => ({ fix, check: [...fix, "--check"] });
  return {
    Ours: withCheck(ours),
    oxfmt: withCheck(oxfmt),
    rumdl: withCheck(rumdl),
    dprint: { fix: dprint("fmt"), check: dprint("check", "--list-different") },
  };
}

/** Prints the times on one file and on a tree. */
export async function benchProcesses(
  documents: readonly string[],
  peers: Peers,
): Promise<void> {
  const programs = await listPrograms(peers);
  const env = { DPRINT_CACHE_DIR: scratchFolder() };

  const sample = raggedTable(200);
  for (const [name, { fix }] of Object.entries(programs)) {
    const cwd = scratchFolder({ "a.md": sample });
    await run([...fix, "."], { cwd, env });
    assert.equal(
      readFileSync(join(cwd, "a.md"), "utf8"),
      fixTables(sample).text,
      name,
    );
  }

  const ragged = documents.filter((text) => hasTable(text) && fixTables(text).changedLines > 0)
    .sort((a, b) => a.length - b.length);
  const one = { "a.md": ragged[ragged.length >> 1] };
  const tree = Object.fromEntries(
    Array.from({ length: TREE_FILES }, (_, index) => [
      `package${Math.floor(index / 20)}/page${index}.md`,
      documents[index % documents.length],
    ]),
  );
  const jobs: [string, keyof Program, Record<string, string>][] = [
    ["2,000 files", "fix", tree],
    ["2,000 files, `--check`", "check", tree],
    ["One file", "fix", one],
  ];

  const rows = [];
  for (const [Job, mode, files] of jobs) {
    const cwd = scratchFolder(files);
    const contenders = Object.entries(programs).map(([name, { [mode]: argv }]) => [name, () => {
      const options = { cwd, env: { ...process.env, ...env }, maxBuffer: 1e9 };
      const { status, stderr } = spawnSync(argv[0], [...argv.slice(1), "."], options);
      // dprint's status for files that differ is 20.
      const expected = mode === "check" ? [1, 20] : [0];
      assert.ok(expected.includes(status!), `${name} ended with ${status}: ${stderr}`);
    }]);
    const timings = await race<string>(Object.fromEntries(contenders), {
      rounds: files === tree ? 3 : 11,
      warmups: 0,
      before() {
        if (mode !== "fix") return;
        for (const [path, text] of Object.entries(files)) writeFileSync(join(cwd, path), text);
      },
    });
    const cells = Object.entries(timings).map(([name, { median }]) => [name, formatTime(median)]);
    rows.push({ Job, ...Object.fromEntries(cells) });
  }
  printTable("Whole processes", rows);
}
