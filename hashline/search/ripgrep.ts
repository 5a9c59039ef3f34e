import { resolve } from "node:path";
import { collect, type Collected, type Spawn } from "../../support/spawn.ts";
import { Refusal } from "../errors.ts";

/** What running ripgrep needs. */
export interface SearchPlace {
  /** The folder that relative paths start from. */
  root: string;
  /** Starts ripgrep. */
  spawn: Spawn;
  /** Cancels it. */
  signal?: AbortSignal;
}

/** Bytes of file names taken from one run: about a million files. */
export const LISTING_BYTES = 64 * 2 ** 20;

/** The arguments that restrict a search to files matching a glob. */
export function includeArguments(include: string | undefined): string[] {
  if (!include) return [];
  if (include.replace(/\{[^}]*\}/g, "").includes(",")) {
    const message = `include is one glob, not the list "${include}". Write it as *.{a,b}.`;
    throw new Refusal("E_BAD_PATTERN", message);
  }
  // ripgrep never enters a hidden folder, even one that the glob names.
  const namesHidden = /(^|[/{,])\.[^./][^/]*\//.test(include);
  return [`--glob=${include}`, ...namesHidden ? ["--hidden", "--glob=!.git"] : []];
}

/**
 * Runs ripgrep, and stops it once it has printed more than `maxBytes`.
 *
 * @throws {Refusal} If ripgrep rejects the request. Files that it cannot read are only in `stderr`.
 */
export async function runRipgrep(
  { root, spawn, signal }: SearchPlace,
  args: readonly string[],
  maxBytes: number,
): Promise<Collected> {
  const { rgPath } = await import("@vscode/ripgrep");
  signal?.throwIfAborted();
  const stop = new AbortController();
  const abort = () => stop.abort();
  signal?.addEventListener("abort", abort);
  try {
    const child = spawn({ argv: [rgPath, "--no-config", ...args], cwd: root, signal: stop.signal });
    const collected = collect(child, maxBytes);
    let bytes = 0;
    child.stdout.on("data", (chunk: Uint8Array) => (bytes += chunk.length) > maxBytes && abort());
    const output = await collected;
    signal?.throwIfAborted();
    if (!output.truncated) assertAccepted(output);
    return output;
  } finally {
    signal?.removeEventListener("abort", abort);
  }
}

function assertAccepted({ exitCode, stdout, stderr }: Collected): void {
  if (exitCode === 0 || exitCode === 1) return;
  const complaint = stderr.toString().replace(/^rg: /, "").trim().slice(0, 600);
  if (/^(regex parse error|error parsing glob|the literal .* is not allowed)/.test(complaint)) {
    const fault = complaint.split(/\n\n/)[0];
    const remedy = /^error parsing glob/.test(fault)
      ? "Correct include."
      : "Correct the pattern, which matches within one line, or set literal.";
    throw new Refusal("E_BAD_PATTERN", `${fault}\n${remedy}`);
  }
  if (exitCode === 2 && (stdout.length > 0 || /os error|No files were searched/.test(complaint))) {
    return;
  }
  throw new Refusal("E_SEARCH_FAILED", `ripgrep failed: ${complaint || exitCode}. Try again.`);
}

/** Which files to list. */
export interface ListOptions {
  /** A file or folder; by default the root. */
  path?: string;
  /** A glob that names must match. */
  include?: string;
  /** Further arguments for ripgrep, such as `--hidden` or `--type-add`. */
  args?: readonly string[];
  /** Literal text that a file must hold. */
  containing?: string;
}

/** The absolute paths, sorted, of the files that ripgrep's ignore rules leave. */
export async function listFiles(place: SearchPlace, options: ListOptions = {}): Promise<string[]> {
  const { path = ".", include, args = [], containing } = options;
  const mode = containing
    ? ["--files-with-matches", "--fixed-strings", `--regexp=${containing}`]
    : ["--files"];
  const { stdout, truncated } = await runRipgrep(
    place,
    [...mode, "--null", ...includeArguments(include), ...args, "--", path],
    LISTING_BYTES,
  );
  if (truncated) throw tooManyFiles();
  return stdout.toString().split("\0").slice(0, -1).map((file) => resolve(place.root, file)).sort();
}

/** The refusal for a listing over {@linkcode LISTING_BYTES}. */
export function tooManyFiles(): Refusal {
  return new Refusal("E_TOO_LARGE", "The search matches too much. Narrow path or include.");
}
