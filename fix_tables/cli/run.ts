/** The command's flow: which inputs to read, what to do with each result, and the exit status. */

import { Buffer, isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import process from "node:process";
import { replaceFile } from "../../support/replace_file.ts";
import { alignDocument } from "../_align_document.ts";
import { type Arguments, HELP, parseArguments, VERSION } from "./arguments.ts";
import { findMarkdownFiles } from "./markdown_files.ts";
import { describeFailure, Output } from "./output.ts";
import { unifiedDiff } from "./unified_diff.ts";

const STDIN = "<stdin>";

/** Leaves room, in the longest string that V8 holds, for the file to grow. */
const MAX_BYTES = 400_000_000;

/** Runs the command and returns its exit status. */
export async function run(args: string[]): Promise<number> {
  const output = new Output();
  let parsed: Arguments;
  try {
    parsed = parseArguments(args);
    if (args.length === 0 && process.stdin.isTTY) throw new Error("No file or folder is given.");
  } catch (error) {
    output.warn(`md-fix-tables: ${(error as Error).message}\nRun it with --help for usage.`);
    return 2;
  }

  let status = 0;
  if (parsed.help) await output.print(HELP);
  else if (parsed.version) await output.print(`md-fix-tables ${VERSION}\n`);
  else status = await fixAll(parsed, output);
  await output.flush();
  return output.hasFailed ? 2 : status;
}

async function fixAll(args: Arguments, output: Output): Promise<number> {
  let hasChanged = false;
  let hasFailed = false;
  function fail(path: string, error: unknown): void {
    hasFailed = true;
    output.warn(`md-fix-tables: ${path}: ${describeFailure(error)}`);
  }

  for (const path of listInputs(args.paths, fail)) {
    try {
      if (await fixOne(path, args, output)) hasChanged = true;
    } catch (error) {
      fail(path === "-" ? STDIN : path, error);
    }
  }
  if (hasFailed) return 2;
  return args.check && hasChanged ? 1 : 0;
}

/** Expands folders, and names each file once. */
function* listInputs(
  paths: string[],
  fail: (path: string, error: unknown) => void,
): Generator<string> {
  if (paths.length === 0) yield "-";
  const current = process.cwd();
  const seen = new Set<string>();
  for (const path of paths) {
    try {
      const isFolder = path !== "-" && statSync(path).isDirectory();
      for (const file of isFolder ? findMarkdownFiles(path, fail) : [path]) {
        const key = paths.length === 1 ? file : resolve(current, file);
        if (!seen.has(key)) yield file;
        seen.add(key);
      }
    } catch (error) {
      fail(path, error);
    }
  }
}

/** Handles one input as the mode asks, and returns whether aligning changes it. */
async function fixOne(path: string, args: Arguments, output: Output): Promise<boolean> {
  const isStdin = path === "-";
  const name = isStdin ? STDIN : path;
  const text = decode(isStdin ? await readStdin() : readFile(path));

  // The result is encoded as it comes, which keeps a large file from being held twice as text.
  const chunks: Buffer[] = [];
  const { changedLines, totalLines, surplusRows } = alignDocument(text, args.options, (chunk) => {
    if (args.diff || !args.check) chunks.push(Buffer.from(chunk));
  });
  for (const { line, cells, columns } of surplusRows) {
    output.warn(
      `${name}:${line}: warning: row has ${cells} cells but the table has ${columns}, and ` +
        "GitHub hides the surplus. Write a pipe inside a cell as \\|.",
    );
  }

  const hasChanged = changedLines > 0;
  if (isStdin && !args.check && !args.diff) {
    for (const chunk of hasChanged ? chunks : [text]) await output.print(chunk);
  } else if (!hasChanged) {
    return false;
  } else if (args.diff) {
    const label = isStdin ? name : relative(".", path).replaceAll(sep, "/");
    for (const piece of unifiedDiff(label, text, chunks.join(""))) await output.print(piece);
  } else if (args.check) {
    await output.print(`${name}\n`);
  } else {
    await replaceFile(path, Buffer.concat(chunks));
    await output.print(`realigned ${name}, ${changedLines}/${totalLines} lines changed\n`);
  }
  return hasChanged;
}

async function readStdin(): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    checkSize(size += chunk.length);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function readFile(path: string): Buffer {
  const stats = statSync(path);
  if (!stats.isFile()) throw new Error("Not a regular file. Pipe it to standard input instead.");
  checkSize(stats.size);
  return readFileSync(path);
}

function checkSize(bytes: number): void {
  if (bytes > MAX_BYTES) throw new RangeError(`Larger than ${MAX_BYTES / 1e6} MB. Split it up.`);
}

function decode(bytes: Buffer): string {
  if (!isUtf8(bytes)) throw new TypeError("Not valid UTF-8. Save it as UTF-8 and try again.");
  return bytes.toString();
}
