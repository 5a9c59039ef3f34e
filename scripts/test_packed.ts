/**
 * Runs the libraries' and the commands' tests on Node against the packed package, on this platform or
 * on Windows' Node under Wine.
 *
 * Usage: `npm run test:packed -- [--wine NODE_EXE] [FOLDER_OR_TEST…]`
 *
 * The tests are copied beside the built files. Each of those gets a `.ts` twin that forwards to it,
 * so the tests' imports need no change.
 *
 * @module
 */
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import process from "node:process";
import { parseArgs } from "node:util";
import manifest from "../package.json" with { type: "json" };
import servers from "../tests/servers/package.json" with { type: "json" };
import { packedPlugin, scratchFolder } from "../tests/driver/mod.ts";
import { ROOT, run } from "./run.ts";
import { installTools, NODE } from "./setup.ts";

const LIBRARIES = ["support", "fix_tables", "hashline", "git"];
/** What the tests import besides the libraries. */
const HELPERS = [
  "tests/driver/workspace.ts",
  "scripts/run.ts",
  "scripts/setup.ts",
  "scripts/wine_gaps.mjs",
  "deno.json",
];
const TEST_PACKAGES = ["comrak", "fast-check", "get-east-asian-width", "typescript-5"] as const;

const { values: { wine }, positionals } = parseArgs({
  options: { wine: { type: "string" } },
  allowPositionals: true,
});

function filesUnder(root: string, folder: string): string[] {
  return readdirSync(join(root, folder), { recursive: true, encoding: "utf8" })
    .map((path) => `${folder}/${path.replaceAll(sep, "/")}`);
}

/** Unpacks and installs the package, and returns its `dist/`. */
async function install(): Promise<string> {
  const scratch = scratchFolder();
  cpSync(await packedPlugin(), join(scratch, "package.tgz"));
  await run(["tar", "-xzf", "package.tgz"], { cwd: scratch });
  const cwd = join(scratch, "package");
  const versions = { ...manifest.devDependencies, ...servers.dependencies };
  const devDependencies = TEST_PACKAGES.map((name) => [name, versions[name]]);
  const { name, type, dependencies } = manifest;
  writeFileSync(
    join(cwd, "package.json"),
    JSON.stringify({
      name,
      type,
      dependencies,
      devDependencies: Object.fromEntries(devDependencies),
    }),
  );
  const platform = wine ? ["--os=win32", "--cpu=x64"] : [];
  await run(["npm", "install", "--ignore-scripts", "--no-audit", ...platform], { cwd });
  return join(cwd, "dist");
}

/** Copies the tests and their data into `dist`, and lists those that need no language server. */
function addTests(dist: string): string[] {
  const sources = LIBRARIES.flatMap((folder) => filesUnder(ROOT, folder));
  for (const path of [...sources, ...HELPERS]) {
    const built = path.replace(/\.ts$/, ".js");
    if (built !== path && existsSync(join(dist, built))) {
      writeFileSync(join(dist, path), `export * from "./${basename(built)}";\n`);
    } else if (/_test\.ts$|\/(testing|testdata)$/.test(path) || HELPERS.includes(path)) {
      cpSync(join(ROOT, path), join(dist, path), { recursive: true });
    }
  }
  return sources.filter((path) =>
    path.endsWith("_test.ts") && !/^hashline\/lsp\/[^/]*$/.test(path)
  );
}

await installTools();
const dist = await install();
const tests = addTests(dist)
  .filter((path) => positionals.length === 0 || positionals.some((it) => path.startsWith(it)))
  // Wine has no git.
  .filter((path) => !wine || !path.startsWith("git/"));
const args = ["--test", "--test-concurrency=3", "--test-reporter=spec", ...tests];

if (!wine) {
  process.exit((await run([NODE, ...args], { cwd: dist, show: true, noThrow: true })).code ?? 1);
}
const node = resolve(wine);
const env = {
  WINEPREFIX: process.env.WINEPREFIX ?? scratchFolder(),
  WINEPATH: dirname(node),
  WINEDLLOVERRIDES: "mscoree,mshtml=",
  WINEDEBUG: "-all",
  NODE_NO_WARNINGS: "1",
};
await run(["wine", "winecfg", "-v", "win10"], { env });
// Windows' Node cannot write to a Unix pipe or terminal.
const { code } = await run(
  [
    "sh",
    "-c",
    'wine "$@" </dev/null >report.txt 2>&1',
    "sh",
    node,
    "--import=./scripts/wine_gaps.mjs",
    ...args,
  ],
  { cwd: dist, env, noThrow: true },
);
console.log(readFileSync(join(dist, "report.txt"), "utf8"));
process.exit(code ?? 1);
