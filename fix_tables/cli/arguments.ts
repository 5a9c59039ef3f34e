import { parseArgs } from "node:util";
import { DEFAULT_OPTIONS, type FixTablesOptions } from "../options.ts";

/** The package's version. A test keeps it equal to the manifest's. */
export const VERSION = "0.2.0";

/** What `--help` prints. */
export const HELP = `Align the tables in Markdown files, and change nothing else.

Usage: md-fix-tables [options] [paths]

Files are fixed in place. Folders are searched for .md and .markdown files,
respecting .gitignore. With no path, or with -, it reads standard input and
writes standard output.

Options:
  -m, --max-col N  A cell of N columns or more does not widen its column
                   (default ${DEFAULT_OPTIONS.maxCol}, at least 3)
      --shrink     Let columns become narrower than their delimiter row
      --no-repair  Leave a header and delimiter row of different lengths alone
      --check      Write nothing; list the files that would change
      --diff       Write nothing; print the changes as a unified diff
  -h, --help       Print this help
  -V, --version    Print the version

Exit status: 0 for success, 1 if --check found a file to change, 2 for an error.
`;

/** What a command line asks for. */
export interface Arguments {
  /** Files and folders; `-` is standard input. */
  paths: string[];
  options: FixTablesOptions;
  check: boolean;
  diff: boolean;
  help: boolean;
  version: boolean;
}

const OPTIONS = {
  "max-col": { type: "string", short: "m" },
  "shrink": { type: "boolean" },
  "no-repair": { type: "boolean" },
  "check": { type: "boolean" },
  "diff": { type: "boolean" },
  "help": { type: "boolean", short: "h" },
  "version": { type: "boolean", short: "V" },
} as const;

/** Reads a command line, and throws an error that names any option it cannot use. */
export function parseArguments(args: string[]): Arguments {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  return {
    paths: positionals,
    options: {
      maxCol: parseMaxCol(values["max-col"]),
      shrink: values.shrink,
      repair: !values["no-repair"],
    },
    check: values.check ?? false,
    diff: values.diff ?? false,
    help: values.help ?? false,
    version: values.version ?? false,
  };
}

function parseMaxCol(value: string | undefined): number | undefined {
  if (value === undefined) return undefined;
  // parseArgs leaves the sign in the value of `-m=80`.
  const maxCol = /^=?\d{1,15}$/.test(value) ? Number(value.replace("=", "")) : NaN;
  if (maxCol >= 3) return maxCol;
  throw new RangeError(`Option '--max-col' needs an integer of at least 3, not '${value}'.`);
}
