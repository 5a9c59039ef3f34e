import { resolve } from "node:path";
import { collect, type Collected, type Spawn } from "../../support/spawn.ts";
import { Refusal } from "../errors.ts";

/** What running ripgrep needs. */
export interface Searcher {
  /** The folder that relative paths start from. */
  root: string;
  /** Starts ripgrep. */
  spawn: Spawn;
  /** Cancels it. */
  signal?: AbortSignal;
}

/** Bytes of file names taken from one run: about a million files. */
export const LISTING_BYTES = 64 * 2 ** 20;
/** Paths on one command line, which Windows limits to 32,767 characters. */
const FILES_PER_RUN = 100;

/**
 * Runs ripgrep, and stops it once it has printed more than `maxBytes`.
 *
 * @param onOutput Given each piece of what it prints, as that comes.
 * @throws {Refusal} If ripgrep rejects the request. Files that it cannot read are only in `stderr`.
 */
export async function runRipgrep(
  { root, spawn, signal }: Searcher,
  args: readonly string[],
  maxBytes: number,
  onOutput?: (chunk: Uint8Array) => void,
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
    if (onOutput) child.stdout.on("data", onOutput);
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

/** The absolute paths, sorted, that ripgrep lists under `path`, as with `--files`. */
export async function listWithRipgrep(
  searcher: Searcher,
  args: readonly string[],
  path: string,
): Promise<string[]> {
  const output = await runRipgrep(searcher, [...args, "--null", "--", path], LISTING_BYTES);
  if (output.truncated) throw tooManyFiles();
  const files = output.stdout.toString().split("\0").slice(0, -1);
  return files.map((file) => resolve(searcher.root, file)).sort();
}

/** Runs ripgrep on these very files, a few at a time, and joins what it prints. */
export async function runOnFiles(
  searcher: Searcher,
  args: readonly string[],
  paths: readonly string[],
): Promise<string> {
  let printed = "";
  for (let first = 0; first < paths.length; first += FILES_PER_RUN) {
    const some = paths.slice(first, first + FILES_PER_RUN);
    const output = await runRipgrep(searcher, [...args, "--", ...some], LISTING_BYTES);
    printed += output.stdout.toString();
    if (output.truncated || printed.length > LISTING_BYTES) throw tooManyFiles();
  }
  return printed;
}

/** The refusal for a listing over {@linkcode LISTING_BYTES}. */
export function tooManyFiles(): Refusal {
  return new Refusal("E_TOO_LARGE", "The search matches too much. Narrow path or include.");
}
