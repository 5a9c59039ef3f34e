/**
 * Builds the npm package's `dist/` from the Deno source.
 *
 * Usage: `deno task build [--out FOLDER] [--no-declarations]`
 *
 * @module
 */
import { chmod, cp, mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, posix, relative, resolve, sep } from "node:path";
import { parseArgs } from "node:util";
import * as esbuild from "esbuild";
import manifest from "../package.json" with { type: "json" };
import { ROOT, run } from "./run.ts";
import { DENO } from "./setup.ts";
import { listSources } from "./sources.ts";

const { values: options } = parseArgs({
  options: {
    out: { type: "string", default: join(ROOT, "dist") },
    declarations: { type: "boolean", default: true },
  },
  allowNegative: true,
});
const out = resolve(options.out);

const COMMON = {
  absWorkingDir: ROOT,
  bundle: true,
  charset: "utf8",
  logLevel: "warning",
} satisfies esbuild.BuildOptions;

const FOR_NODE = {
  ...COMMON,
  format: "esm",
  platform: "node",
  target: "node20",
  packages: "external",
} satisfies esbuild.BuildOptions;

/** Leaves an import of a TypeScript file unbundled, at the `.js` path that `locate` gives. */
function keepImports(locate: (args: esbuild.OnResolveArgs) => string | undefined): esbuild.Plugin {
  return {
    name: "keep-imports",
    setup: (build) =>
      build.onResolve({ filter: /^\..*\.ts$/ }, (args) => {
        const path = args.kind === "entry-point" ? undefined : locate(args);
        return path === undefined ? undefined : { path: path.replace(/ts$/, "js"), external: true };
      }),
  };
}

/** The first parse waits for these to load, one after the other, and again in each worker. */
const SYNTAX_BUNDLES = ["mod.ts", "worker.ts", "languages/built_in.ts"]
  .map((path) => `hashline/syntax/${path}`);
/** What no bundle may copy: the others, and a class that `instanceof` is asked about. */
const NEVER_COPIED = [...SYNTAX_BUNDLES, "hashline/syntax/failure.ts"];

/** Builds a module with what it imports from the syntax library, unless that is loaded on demand. */
async function buildSyntaxBundle(entry: string): Promise<void> {
  const locate = ({ kind, resolveDir, path }: esbuild.OnResolveArgs) => {
    const target = relative(ROOT, resolve(resolveDir, path)).replaceAll(sep, "/");
    const isCopied = kind === "import-statement" && target.startsWith("hashline/syntax/") &&
      !NEVER_COPIED.includes(target);
    return isCopied ? undefined : `./${posix.relative(posix.dirname(entry), target)}`;
  };
  await esbuild.build({
    ...FOR_NODE,
    entryPoints: [entry],
    outbase: ROOT,
    outdir: out,
    plugins: [keepImports(locate)],
  });
}

/** One file for each source file, so that paths from `import.meta.url` hold in both. */
async function buildLibraries(): Promise<void> {
  const programs = ["fix_tables/cli.ts", "support/disk/serve.ts"];
  await esbuild.build({
    ...FOR_NODE,
    entryPoints: listSources().filter((path) =>
      path.endsWith(".ts") && !/^(plugin\/|mcp\/|tools\/)/.test(path) && !programs.includes(path) &&
      !SYNTAX_BUNDLES.includes(path)
    ).concat("mcp/cli.ts"),
    outbase: ROOT,
    outdir: out,
    plugins: [keepImports(({ path }) => path)],
  });
  await Promise.all(SYNTAX_BUNDLES.map(buildSyntaxBundle));
  // Loading its modules one by one would take such a program longer than most of its jobs.
  await esbuild.build({ ...FOR_NODE, entryPoints: programs, outbase: ROOT, outdir: out });
  for (const folder of ["fix_tables", "mcp"]) await chmod(join(out, folder, "cli.js"), 0o755);
}

/** Bundles an adapter's folder and the tools, and imports the libraries beside it. */
function keepLibraries(adapter: string): esbuild.Plugin {
  return keepImports(({ resolveDir, path }) => {
    const target = relative(join(ROOT, adapter), resolve(resolveDir, path)).replaceAll(sep, "/");
    return target.startsWith("../") && !target.startsWith("../tools/") ? target : undefined;
  });
}

/** Few files, because DSH's boot pays for each. They hold the tools, and import the libraries. */
async function buildRows(): Promise<void> {
  await esbuild.build({
    ...FOR_NODE,
    entryPoints: [
      { in: "plugin/mod.ts", out: "mod" },
      ...["tables", "hashline", "git"].map((row) => ({
        in: `plugin/rows/${row}/entry.ts`,
        out: row,
      })),
    ],
    outdir: join(out, "plugin"),
    splitting: true,
    plugins: [keepLibraries("plugin")],
  });
}

/**
 * The server holds the packages that only it needs. So it starts sooner, DSH's users do not install
 * the SDK, and no second schemastery takes the place of the host's in the plugin.
 */
async function buildServer(): Promise<void> {
  const { metafile } = await esbuild.build({
    ...FOR_NODE,
    entryPoints: ["mcp/mod.ts"],
    outdir: join(out, "mcp"),
    splitting: true,
    packages: "bundle",
    external: Object.keys(manifest.dependencies),
    metafile: true,
    plugins: [keepLibraries("mcp")],
  });
  await writeFile(join(out, "mcp/mod.js.LICENSE.txt"), await gatherLicences(metafile));
}

/** Imports a style sheet as its minified text. */
const STYLES_AS_TEXT: esbuild.Plugin = {
  name: "styles-as-text",
  setup: (build) =>
    build.onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const { code } = await esbuild.transform(await readFile(path), {
        loader: "css",
        minify: true,
      });
      return { loader: "text", contents: code };
    }),
};

/** A classic script that hands a CommonJS factory to the web UI's module loader. */
async function buildClient(): Promise<void> {
  const { metafile } = await esbuild.build({
    ...COMMON,
    entryPoints: ["plugin/client/mod.tsx"],
    outfile: join(out, "plugin/client.js"),
    format: "cjs",
    platform: "browser",
    target: "es2022",
    jsx: "automatic",
    jsxImportSource: "client",
    alias: { "client/jsx-runtime": "./plugin/client/jsx_runtime.ts" },
    minify: true,
    metafile: true,
    plugins: [STYLES_AS_TEXT],
    external: ["react", "react/jsx-runtime", "@deepseek-ai/*"],
    banner: {
      js:
        `window.__ModuleLoader__.load({id:"${manifest.name}",factory(require){const module={exports:{}};`,
    },
    footer: { js: "return module.exports}})" },
  });
  await writeFile(join(out, "plugin/client.js.LICENSE.txt"), await gatherLicences(metafile));
}

/** The licence of each package whose code a bundle holds. */
async function gatherLicences({ inputs }: esbuild.Metafile): Promise<string> {
  const folders = Object.keys(inputs).flatMap((path) =>
    /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []
  );
  const notices = [...new Set(folders)].map(async (folder) => {
    const read = (name: string) => readFile(join(ROOT, folder, name), "utf8");
    const { name, version, license } = JSON.parse(await read("package.json"));
    const file = (await readdir(join(ROOT, folder))).find((name) => /^licen[cs]e/i.test(name));
    return `${name} ${version} (${license})\n\n${file ? await read(file) : ""}`;
  });
  return (await Promise.all(notices)).join("\n\n");
}

/** Takes the libraries' declarations from the package that Deno makes of the JSR exports. */
async function buildDeclarations(): Promise<void> {
  const cwd = await mkdtemp(join(tmpdir(), "dsh-handtools-types-"));
  try {
    await run([
      DENO,
      "pack",
      "--allow-dirty",
      "--no-source-maps",
      "--output",
      join(cwd, "pack.tgz"),
    ]);
    await run(["tar", "-xzf", "pack.tgz"], { cwd });
    for (const path of await readdir(join(cwd, "package"), { recursive: true })) {
      if (path.endsWith(".d.ts")) await cp(join(cwd, "package", path), join(out, path));
    }
  } finally {
    await rm(cwd, { recursive: true });
  }
}

if (out === join(ROOT, "dist")) await rm(out, { recursive: true, force: true });
try {
  await Promise.all([buildLibraries(), buildRows(), buildServer(), buildClient()]);
  if (options.declarations) await buildDeclarations();
} finally {
  await esbuild.stop();
}
