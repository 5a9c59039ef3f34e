/**
 * The real code that the benchmarks run on.
 *
 * @module
 */
import { cpSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { run } from "../../scripts/run.ts";
import { HOST, installHost, installPackages } from "../../scripts/setup.ts";
import { MODULES } from "../../tests/ast_grep/cli.ts";
import { scratchFolder } from "../../tests/driver/mod.ts";

/** Where each language's code comes from: an npm package, a folder in it, and a file ending. */
const SOURCES = {
  typescript: ["rxjs@7.8.2", "src", ".ts"],
  javascript: ["eslint@9.20.0", "lib", ".js"],
  python: ["node-gyp@11.2.0", "gyp", ".py"],
} as const;

/** A language that there is code for. */
export type CorpusLanguage = keyof typeof SOURCES;

/** The name of the package that a language's code comes from. */
export function nameOf(language: CorpusLanguage): string {
  return SOURCES[language][0].split("@")[0];
}

/** The files below `folder` whose names end in `ending`, sorted. */
export function filesIn(folder: string, ending = ""): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.name.endsWith(ending))
    .map((entry) => join(entry.parentPath, entry.name)).sort();
}

/** Copies files to a new folder, where no ignore rule reaches them. */
function gather(from: string, files: readonly string[]): string {
  const folder = scratchFolder({});
  for (const file of files) {
    const copy = join(
      folder,
      relative(from, file).replaceAll("node_modules", "modules"),
    );
    mkdirSync(dirname(copy), { recursive: true });
    cpSync(file, copy);
  }
  return folder;
}

/** Unpacks a package without its dependencies, once. */
async function unpack(spec: string): Promise<string> {
  const folder = join(MODULES, ".sources", spec);
  if (existsSync(folder)) return folder;
  const cwd = `${folder}.partial`;
  mkdirSync(cwd, { recursive: true });
  await run(["npm", "pack", "--ignore-scripts", "--silent", spec], { cwd });
  await run(["tar", "-xzf", `${spec.replace("@", "-")}.tgz`], { cwd });
  renameSync(join(cwd, "package"), folder);
  rmSync(cwd, { recursive: true });
  return folder;
}

const corpora = new Map<CorpusLanguage, string>();

/** A folder of real code in one language. */
export async function corpus(language: CorpusLanguage): Promise<string> {
  if (!corpora.has(language)) {
    const [spec, folder, ending] = SOURCES[language];
    const from = join(await unpack(spec), folder);
    corpora.set(language, gather(from, filesIn(from, ending)));
  }
  return corpora.get(language)!;
}

/** A folder of `count` TypeScript files, spread over the sources that DSH's dependencies ship. */
export async function typescriptTree(count: number): Promise<string> {
  await installHost();
  const from = join(HOST, "node_modules");
  const all = filesIn(from, ".ts").filter((file) => !file.endsWith(".d.ts"));
  const step = Math.max(1, all.length / count);
  const picked = Array.from(
    { length: Math.min(count, all.length) },
    (_, at) => Math.floor(at * step),
  );
  return gather(from, picked.map((at) => all[at]));
}

/** The TypeScript compiler's package, which the tests of language servers install. */
export const TYPESCRIPT: string = join(await installPackages("tests/servers"), "typescript-5");
