/**
 * The command beside its peers as whole processes, and alone on very large files.
 *
 * @module
 */
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import process from "node:process";
import { pathToFileURL } from "node:url";
import { fixTables } from "../../fix_tables/mod.ts";
import { packedPlugin, scratchFolder } from "../../tests/driver/mod.ts";
import { ROOT, run } from "../../scripts/run.ts";
import { DENO, NODE } from "../../scripts/setup.ts";
import { peakMemory, race } from "../measure.ts";
import type { Peers } from "../peers.ts";
import { formatBytes, formatRatio, formatTime, printTable } from "../report.ts";
import { hasTable, largeDocument, raggedTable } from "./inputs.ts";

const TREE_FILES = 2000;

type Mode = "fix" | "check" | "diff" | "stdin";

/** A program's command line for each mode. Paths are added after it. */
type Program = Partial<Record<Mode, string[]>> & { fix: string[] };

async function listOurs(): Promise<Record<"deno" | "node", string[]>> {
  return {
    deno: [DENO, "run", "-RW", join(ROOT, "fix_tables/cli.ts")],
    node: [NODE, join(dirname(await packedPlugin()), "dist/fix_tables/cli.js")],
  };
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
  const ours = (argv: string[]) => ({
    fix: argv,
    check: [...argv, "--check"],
    diff: [...argv, "--diff"],
    stdin: argv,
  });
  const { deno, node } = await listOurs();
  return {
    "Ours, Deno": ours(deno),
    "Ours, Node": ours(node),
    rumdl: {
      fix: rumdl,
      check: [...rumdl, "--check"],
      diff: [...rumdl, "--diff"],
      stdin: [...rumdl, "--stdin"],
    },
    dprint: {
      fix: dprint("fmt"),
      check: dprint("check", "--list-different"),
      diff: dprint("check"),
      stdin: dprint("fmt", "--stdin", "md"),
    },
    oxfmt: {
      fix: oxfmt,
      check: [...oxfmt, "--check"],
      stdin: [...oxfmt, "--stdin-filepath=a.md"],
    },
  };
}

/** Prints the figures for each mode, on one file and on a tree. */
export async function benchModes(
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
  const cases: [string, Mode, Record<string, string>][] = [
    ["2,000 files, in place", "fix", tree],
    ["2,000 files, `--check`", "check", tree],
    ["2,000 files, `--diff`", "diff", tree],
    ["One file, in place", "fix", one],
    ["One file, standard input", "stdin", one],
  ];

  const rows = [];
  for (const [title, mode, files] of cases) {
    const cwd = scratchFolder(files);
    const restore = () => {
      if (mode !== "fix") return;
      for (const [path, text] of Object.entries(files)) {
        writeFileSync(join(cwd, path), text);
      }
    };
    const commands = Object.entries(programs).flatMap((
      [name, { [mode]: argv }],
    ) => argv ? [{ name, argv: mode === "stdin" ? argv : [...argv, "."] }] : []);
    const timings = await race(
      Object.fromEntries(commands.map(({ name, argv }) => [name, () => {
        const input = mode === "stdin" ? one["a.md"] : "";
        const { status, stderr } = spawnSync(argv[0], argv.slice(1), {
          cwd,
          input,
          env: { ...process.env, ...env },
          maxBuffer: 1e9,
        });
        // dprint's status for files that differ is 20.
        const expected = mode === "check" || mode === "diff" ? [0, 1, 20] : [0];
        assert.ok(
          expected.includes(status!),
          `${name} ended with ${status}: ${stderr}`,
        );
      }])),
      {
        rounds: files === tree ? 3 : 11,
        warmups: files === tree ? 0 : 1,
        before: restore,
      },
    );
    const cells = (format: (name: string) => string) =>
      Object.fromEntries(
        Object.keys(programs).map((name) => [name, format(name)]),
      );
    rows.push({
      Job: title,
      ...cells((name) => name in timings ? formatTime(timings[name].median) : "n/a"),
    });

    if (mode !== "fix" || files !== tree) continue;
    const peaks: Record<string, number> = {};
    for (const { name, argv } of commands) {
      restore();
      peaks[name] = await peakMemory(argv, { cwd, env });
    }
    rows.push({
      Job: "Its peak memory",
      ...cells((name) => formatBytes(peaks[name])),
    });
  }
  const size = (files: object) => formatBytes(Buffer.byteLength(Object.values(files).join("")));
  printTable(
    `Whole processes (the tree is ${size(tree)}, the file ${size(one)})`,
    rows,
  );
}

/** Prints how time and memory grow, up to 100 MB and a million rows. */
export async function benchScale(documents: readonly string[]): Promise<void> {
  const { deno, node } = await listOurs();
  const cwd = scratchFolder({
    "library.mjs": `
      import { readFileSync, writeFileSync } from "node:fs";
      import { fixTables } from "${pathToFileURL(join(node[1], "../mod.js"))}";
      writeFileSync("a.md", fixTables(readFileSync("a.md", "utf8")).text);`,
  });
  const interfaces = {
    "Command, Deno": [...deno, "a.md"],
    "Command, Node": [...node, "a.md"],
    "Library, Node": [NODE, "library.mjs"],
  };
  const inputs = {
    "Almost empty": () => raggedTable(1),
    "Real documents, 10 MB": () => largeDocument(documents, 1e7),
    "Real documents, 100 MB": () => largeDocument(documents, 1e8),
    "One table, 100,000 rows": () => raggedTable(1e5),
    "One table, 1,000,000 rows": () => raggedTable(1e6),
  };

  const rows = [];
  for (const [input, make] of Object.entries(inputs)) {
    const bytes = Buffer.from(make());
    const peaks: Record<string, number> = {};
    const timings = await race(
      Object.fromEntries(
        Object.entries(interfaces).map(([name, argv]) => [name, async () => {
          peaks[name] = Math.max(
            peaks[name] ?? 0,
            await peakMemory(argv, { cwd }),
          );
        }]),
      ),
      {
        rounds: 3,
        warmups: 0,
        before: () => writeFileSync(join(cwd, "a.md"), bytes),
      },
    );
    const cells = Object.entries(timings).map(([name, { median }]) => {
      const ratio = bytes.length > 2e7 ? ` (${formatRatio(peaks[name], bytes.length)})` : "";
      return [
        name,
        `${formatTime(median)}, ${formatBytes(peaks[name])}${ratio}`,
      ];
    });
    rows.push({
      Input: input,
      Size: formatBytes(bytes.length),
      ...Object.fromEntries(cells),
    });
  }
  printTable(
    "Large files: time, and peak memory (as a multiple of the file's size)",
    rows,
  );
}
