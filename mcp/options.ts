/**
 * Reads the command line, and finds the server's own folders.
 *
 * @module
 */
import { existsSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, resolve } from "node:path";
import process from "node:process";
import { parseArgs } from "node:util";
import envPaths from "env-paths";
import { expandPath } from "../support/expand_path.ts";
import { isInside } from "../support/is_inside.ts";

const EXTRAS = ["lsp", "git"];
/** Below this, a refusal would have no room for its rows. */
const MIN_RESULT_BYTES = 4000;

const OWN = envPaths("dsh-handtools", { suffix: "" });
const SETTINGS_FILE = resolve(OWN.config, "mcp.yml");
/** On Linux, `log` is the folder for state. */
const STATE_FOLDER = resolve(["darwin", "win32"].includes(process.platform) ? OWN.data : OWN.log);

/** What `--help` prints. */
export const USAGE = `Usage: dsh-handtools mcp [FOLDER…] [OPTION…]

Serves anchored editing, structural search and undo over MCP, on standard input and output.
Nothing outside the folders is reached. The default is the current one.

  --with lsp,git    Also offer these. They run a project's own programs.
  --read-only       Offer only the tools that read.
  --config FILE     Settings. Default: ${SETTINGS_FILE}
  --result-bytes N  The longest result that the client passes on whole. Default: by client.`;

/** What the command line asks for. */
export interface Options {
  /** Real paths. Relative paths in calls start from the first. */
  folders: string[];
  /** The further tools to offer. */
  extras: string[];
  readOnly: boolean;
  resultBytes?: number;
  /** The settings file. Only one that the user named must exist. */
  config: { path: string; isNamed: boolean };
  stateFolder: string;
}

/** @throws If an option or a folder is wrong, with the cause and the next step. */
export function readOptions(args: readonly string[]): Options | "help" | "version" {
  const { values, positionals } = parseArgs({
    args: [...args],
    allowPositionals: true,
    options: {
      "with": { type: "string", multiple: true },
      "read-only": { type: "boolean" },
      "config": { type: "string" },
      "result-bytes": { type: "string" },
      "help": { type: "boolean", short: "h" },
      "version": { type: "boolean" },
    },
  });
  if (values.help) return "help";
  if (values.version) return "version";

  const extras = (values.with ?? []).flatMap((list) => list.split(",")).map((name) => name.trim());
  const unknown = extras.find((name) => !EXTRAS.includes(name));
  if (unknown !== undefined) throw new Error(`--with takes lsp, git or both, not "${unknown}".`);

  const bytes = values["result-bytes"];
  if (bytes !== undefined && !(/^\d+$/.test(bytes) && Number(bytes) >= MIN_RESULT_BYTES)) {
    throw new Error(
      `--result-bytes takes a whole number from ${MIN_RESULT_BYTES}, not "${bytes}".`,
    );
  }
  return {
    folders: (positionals.length > 0 ? positionals : ["."]).map(findFolder),
    extras,
    readOnly: values["read-only"] ?? false,
    resultBytes: bytes === undefined ? undefined : Number(bytes),
    config: {
      path: resolve(expandPath(values.config ?? SETTINGS_FILE)),
      isNamed: values.config !== undefined,
    },
    stateFolder: join(STATE_FOLDER, "mcp"),
  };
}

/** A client may start its servers anywhere, so `.` does not count as naming a home folder. */
function findFolder(given: string): string {
  const path = expandPath(given);
  if (!existsSync(path) || !statSync(path).isDirectory()) {
    throw new Error(`"${given}" is not a folder. Name the folder of a project.`);
  }
  const folder = realpathSync.native(path);
  const home = existsSync(homedir()) ? realpathSync.native(homedir()) : homedir();
  const isWide = dirname(folder) === folder || isInside(folder, home);
  if (isWide && !isAbsolute(path)) {
    throw new Error(
      `${folder} is a home or root folder, or holds one. Name the folder of a project or, ` +
        "to serve all of this one, its full path.",
    );
  }
  return folder;
}
