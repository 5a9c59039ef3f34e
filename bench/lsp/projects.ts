/**
 * Real projects, copied from the npm packages that ship their source.
 *
 * @module
 */
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { installTypeScript5, SERVERS, SERVERS_PATH } from "../../hashline/lsp/testing/project.ts";
import { scratchFolder } from "../../tests/driver/mod.ts";
import { run } from "../../scripts/run.ts";
import { installPackages } from "../../scripts/setup.ts";

/** A name that one file declares, and that means nothing else anywhere in the project. */
export interface Target {
  file_path: string;
  symbol: string;
  /** The files that use it. */
  users: string[];
}

/** A scratch copy of a project. */
export interface Project {
  name: string;
  server: string;
  root: string;
  /** Source texts by relative path, as they were copied. */
  texts: Map<string, string>;
  /** The most widely used of such names. */
  target: Target;
  /** Runs the type checker from its command line, and returns the first line of each error. */
  listErrors(): Promise<string[]>;
}

const TSCONFIG = JSON.stringify({
  compilerOptions: {
    strict: true,
    noEmit: true,
    target: "es2022",
    module: "preserve",
    lib: ["es2022", "dom"],
    types: [],
  },
});

/** Matches a name, but not where it is part of an import's path. */
export function usesOf(name: string): RegExp {
  return new RegExp(`(?<![\\w$/])${name}(?![\\w$])`, "g");
}

/** Copies a package's source. `typescript` is the major version that a TypeScript project gets. */
export async function copyProject(
  source: string,
  typescript?: 5 | 7,
): Promise<Project> {
  const root = scratchFolder();
  const ending = typescript ? ".ts" : ".py";
  cpSync(join(await installPackages(import.meta.dirname!), source), root, { recursive: true });
  const paths = readdirSync(root, { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(ending)).sort();
  const texts = new Map(
    paths.map((path) => [path, readFileSync(join(root, path), "utf8")]),
  );
  if (typescript) writeFileSync(join(root, "tsconfig.json"), TSCONFIG);
  if (typescript === 5) installTypeScript5(root);
  const checker = join(SERVERS, ".bin", typescript ? "tsc" : "pyright");
  return {
    name: source.split("/")[0],
    server: {
      5: "typescript-language-server",
      7: "TypeScript 7",
      0: "pyright",
    }[typescript ?? 0],
    root,
    texts,
    target: findTarget(
      texts,
      typescript ? /^export (?:function|const) (\w+)/gm : /^def (\w+)/gm,
    ),
    async listErrors() {
      const options = { cwd: root, noThrow: true, env: { PATH: SERVERS_PATH } };
      const { stdout } = await run([checker], options);
      return stdout.match(/^.*(: | - )error\b.*/gm) ?? [];
    },
  };
}

/**
 * Chooses a name by text alone, so that what a rename must change is known without a server: the
 * name is declared once, and never stands in a comment, a string, a key or a member's place.
 */
function findTarget(
  texts: Map<string, string>,
  declaration: RegExp,
): Target {
  const declared = new Map<string, string[]>();
  const holders = new Map<string, string[]>();
  const add = (map: typeof holders, key: string, path: string) =>
    map.get(key)?.push(path) ?? map.set(key, [path]);
  for (const [path, text] of texts) {
    for (const [, name] of text.matchAll(declaration)) {
      add(declared, name, path);
    }
    for (const word of new Set(text.match(/[\w$]+/g))) add(holders, word, path);
  }
  return [...declared].filter(([name, paths]) => paths.length === 1 && name.length >= 10)
    .map(([symbol, [file_path]]) => ({ file_path, symbol, users: holders.get(symbol)! }))
    .filter(({ symbol, users }) => {
      const doubtful = new RegExp(
        String
          .raw`(//|#|^\s*\*|/\*|["'\x60]).*(?<!/)\b${symbol}\b|\b${symbol}\??:|` +
          String
            .raw`\bas ${symbol}\b|(\bthis|\bself|\))\.${symbol}\b|^\s+(def |const )${symbol}\b`,
        "m",
      );
      return users.every((path) => !doubtful.test(texts.get(path)!));
    })
    .sort((a, b) => b.users.length - a.users.length || (a.symbol < b.symbol ? -1 : 1))[0];
}
