/** The languages and servers that need no set-up, and what each server needs to answer fully. */
import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import process from "node:process";
import type { Launch } from "../server/launch.ts";
import { findServerProgram, packageVersion, type Program } from "./find_program.ts";
import { ROW_BREAKS } from "../server/positions.ts";
import type { CustomServer } from "../settings.ts";

/** Where servers are looked for. */
export interface Surroundings {
  root: string;
  /** The folder of the file that was asked about; `node_modules` is sought from here upwards. */
  folder: string;
  /** Makes a temporary folder for caches, if a sandbox keeps the server from the usual ones. */
  cacheFolder(): string | undefined;
}

/** A set of files that one server handles together. */
export interface ServedLanguage {
  name: string;
  /** Whether it comes from the settings. */
  custom?: boolean;
  /** The protocol's language identifier, by file ending or whole name. */
  ids: Readonly<Record<string, string>>;
  rootMarkers: readonly string[];
  /** Other files whose changes the server is told of. */
  data?: RegExp;
  /** Files that the server rereads late or never, so that a change to one restarts it. */
  configuration?: RegExp;
  /** Folders below the root where packages are installed. An install restarts the server. */
  packages?: readonly string[];
  /** The servers that are installed, best first. */
  launches(surroundings: Surroundings): Launch[];
  /** What to do when there are none. */
  install: string;
}

const SCRIPT_IDS = {
  ".ts": "typescript",
  ".mts": "typescript",
  ".cts": "typescript",
  ".tsx": "typescriptreact",
  ".js": "javascript",
  ".mjs": "javascript",
  ".cjs": "javascript",
  ".jsx": "javascriptreact",
};

const NODE_PACKAGES = ["node_modules", "node_modules/@types"];

function ifFound(
  program: Program | undefined,
  args: string[],
  rest: Omit<Launch, "argv" | "name">,
) {
  return program ? [{ name: program.name, argv: [...program.argv, ...args], ...rest }] : [];
}

const TYPESCRIPT: ServedLanguage = {
  name: "TypeScript",
  ids: SCRIPT_IDS,
  rootMarkers: ["tsconfig.json", "jsconfig.json", "package.json"],
  packages: NODE_PACKAGES,
  data: /\.json$/,
  configuration: /^[jt]sconfig.*\.json$/,
  install: "Run `npm install -D typescript@7`, or beside an older TypeScript " +
    "`npm install -D typescript-language-server`",
  launches({ folder }) {
    const compiler = findServerProgram("tsc", folder, "typescript");
    const major = compiler && packageVersion(compiler, "typescript");
    // Type acquisition downloads packages, which reading code must not do.
    const preferences = { disableAutomaticTypeAcquisition: true };
    const native = (program: Program | undefined) =>
      ifFound(program, ["--lsp", "--stdio"], {
        followsDisk: true,
        parsesEveryFile: true,
        maxSymbols: 256,
        settings: { typescript: preferences, "js/ts": preferences },
      });
    const tsserver = findServerProgram("tsserver", folder, "typescript");
    const wrapper = findServerProgram(
      "typescript-language-server",
      folder,
      "typescript-language-server",
    );
    const wrapped = ifFound(wrapper, ["--stdio"], {
      tsserver: true,
      parsesEveryFile: true,
      hiddenActions: /^refactor\.move/,
      lineBreaks: /\r\n?|[\n\u2028\u2029]/g,
      initializationOptions: {
        disableAutomaticTypingAcquisition: true,
        tsserver: {
          // The syntax server answers from one file while the project loads.
          useSyntaxServer: "never",
          useClientFileWatcher: true,
          fallbackPath: tsserver && join(realpathSync(tsserver.path), "../../lib/tsserver.js"),
        },
      },
    });
    const preview = native(findServerProgram("tsgo", folder, "@typescript/native-preview"));
    if (major === undefined) return [...wrapped, ...preview, ...native(compiler)];
    if (major >= 7) return [...native(compiler), ...wrapped];
    // The project's own version comes first. A newer one from PATH is better than no server.
    const global = findServerProgram("tsc", undefined, "typescript");
    const usable = global && (packageVersion(global, "typescript") ?? 0) >= 7;
    return [...wrapped, ...preview, ...native(usable ? global : undefined)];
  },
};

const DENO: ServedLanguage = {
  name: "Deno",
  ids: SCRIPT_IDS,
  rootMarkers: ["deno.json", "deno.jsonc"],
  packages: NODE_PACKAGES,
  data: /\.jsonc?$/,
  configuration: /^(deno\.jsonc?|import_?map\.json|tsconfig\.json)$/,
  install: "Install Deno from https://deno.com",
  launches({ folder }) {
    // Caching on save and import suggestions both use the network.
    const deno = {
      enable: true,
      cacheOnSave: false,
      suggest: { imports: { autoDiscover: false } },
    };
    return ifFound(findServerProgram("deno", folder), ["lsp"], {
      env: { DENO_NO_UPDATE_CHECK: "1", NO_COLOR: "1" },
      lineBreaks: ROW_BREAKS,
      maxSymbols: 256,
      initializationOptions: deno,
      settings: { deno },
    });
  },
};

const PYTHON: ServedLanguage = {
  name: "Python",
  ids: { ".py": "python", ".pyi": "python" },
  rootMarkers: [
    "pyrightconfig.json",
    "pyproject.toml",
    "setup.py",
    "setup.cfg",
    "requirements.txt",
  ],
  configuration: /^(pyrightconfig\.json|pyproject\.toml)$/,
  install: "Run `npm install -g pyright` or `pip install pyright`",
  launches({ root, folder }) {
    const windows = process.platform === "win32";
    const pythonPath = [".venv", "venv"]
      .map((name) => join(root, name, windows ? "Scripts/python.exe" : "bin/python"))
      .find((path) => existsSync(path));
    const environment = pythonPath ? [dirname(pythonPath)] : [];
    const settings = { python: { pythonPath } };
    return ["pyright", "basedpyright"].flatMap((name) =>
      ifFound(findServerProgram(`${name}-langserver`, folder, name, environment), ["--stdio"], {
        settings,
        renamesIncludedOnly: true,
        listsFilesLate: true,
        env: { PYRIGHT_PYTHON_IGNORE_WARNINGS: "1" },
      })
    );
  },
};

const GO: ServedLanguage = {
  name: "Go",
  ids: { ".go": "go" },
  rootMarkers: ["go.work", "go.mod"],
  data: /^go\.(mod|sum|work)$/,
  install: "Run `go install golang.org/x/tools/gopls@latest` and put it on PATH",
  launches({ folder, cacheFolder }) {
    // By default gopls publishes a partial result first, and the rest a second later.
    const gopls = { diagnosticsDelay: "0s", symbolScope: "workspace", linksInHover: false };
    const cache = cacheFolder();
    return ifFound(findServerProgram("gopls", folder), [], {
      loadsProject: true,
      followsDisk: true,
      lineBreaks: ROW_BREAKS,
      hiddenActions: /^(gopls|source\.(assembly|doc|freesymbols|splitPackage|test|toggle))/,
      maxSymbols: 100,
      initializationOptions: gopls,
      settings: { gopls },
      env: cache ? { GOCACHE: join(cache, "go-build"), GOPLSCACHE: join(cache, "gopls") } : {},
    });
  },
};

const RUST: ServedLanguage = {
  name: "Rust",
  ids: { ".rs": "rust" },
  rootMarkers: ["Cargo.toml", "rust-project.json"],
  configuration: /^(Cargo\.toml|rust-project\.json)$/,
  install: "Run `rustup component add rust-analyzer rust-src`",
  launches({ folder }) {
    const options = { workspace: { symbol: { search: { kind: "all_symbols" } } } };
    return ifFound(findServerProgram("rust-analyzer", folder), [], {
      loadsProject: true,
      rustAnalyzer: true,
      maxSymbols: 128,
      lineBreaks: ROW_BREAKS,
      initializationOptions: options,
      settings: { "rust-analyzer": options },
    });
  },
};

const C: ServedLanguage = {
  name: "C/C++",
  ids: {
    ".c": "c",
    ...Object.fromEntries(
      [".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx"].map((ending) => [ending, "cpp"]),
    ),
  },
  rootMarkers: ["compile_commands.json", "compile_flags.txt", ".clangd", "CMakeLists.txt"],
  configuration: /^(compile_commands\.json|compile_flags\.txt|\.clangd)$/,
  install: "Install clangd, which is part of LLVM",
  launches({ root, folder }) {
    const clangd = findServerProgram("clangd", folder);
    // Without a compilation database clangd knows only the open files.
    const loadsProject = [".", "build"]
      .some((at) => existsSync(join(root, at, "compile_commands.json")));
    // Versions before 14 refuse these options.
    return [["--limit-references=0", "--use-dirty-headers"], []]
      .flatMap((options) =>
        ifFound(clangd, [...options, "--log=error"], {
          loadsProject,
          parsesEveryFile: true,
          maxSymbols: 100,
          lineBreaks: ROW_BREAKS,
        })
      );
  },
};

const BUILT_IN = [TYPESCRIPT, DENO, PYTHON, GO, RUST, C];

/** The protocol's identifier for a file's language, if the file belongs to `language`. */
export function languageId(language: ServedLanguage, path: string): string | undefined {
  const key = [basename(path), extname(path).toLowerCase()]
    .find((key) => Object.hasOwn(language.ids, key));
  return key && language.ids[key];
}

/** Every language, in order of precedence: the custom ones, then the built-in ones. */
export function listLanguages(
  custom: Readonly<Record<string, CustomServer>> = {},
): ServedLanguage[] {
  return [...Object.entries(custom).map(([name, server]) => toLanguage(name, server)), ...BUILT_IN];
}

/** The language of a file. Deno and TypeScript share endings; the nearest configuration decides. */
export function findLanguage(
  languages: readonly ServedLanguage[],
  path: string,
  ancestors: () => Iterable<string>,
): ServedLanguage | undefined {
  const language = languages.find((language) => languageId(language, path));
  if (language !== TYPESCRIPT) return language;
  for (const folder of ancestors()) {
    const has = (name: string) => existsSync(join(folder, name));
    if (DENO.rootMarkers.some(has)) return DENO;
    if (has("tsconfig.json") || has("jsconfig.json")) break;
  }
  return TYPESCRIPT;
}

function toLanguage(name: string, server: CustomServer): ServedLanguage {
  const { command: [program = "", ...args], extensions, rootMarkers = [], languageId } = server;
  const { env, settings, initializationOptions } = server;
  const builtInId = (ending: string) => BUILT_IN.find(({ ids }) => ids[ending])?.ids[ending];
  const endings = extensions.flatMap((it) => it.includes(".") ? [it] : [it, `.${it}`]);
  return {
    name,
    custom: true,
    ids: Object.fromEntries(endings.map((it) => [it, languageId || (builtInId(it) ?? name)])),
    rootMarkers,
    install: `Install "${program}", or correct the command of the server "${name}" in the settings`,
    launches: ({ folder }) =>
      ifFound(findServerProgram(program, folder), args, { env, settings, initializationOptions }),
  };
}
