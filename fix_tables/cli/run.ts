/** The command's flow: which inputs to read, what to do with each result, and the exit status. */

import { Buffer } from "node:buffer";
import { statSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import process from "node:process";
import { alignDocument } from "../align_document.ts";
import { type Arguments, HELP, parseArguments, VERSION } from "./arguments.ts";
import { findMarkdownFiles } from "./markdown_files.ts";
import { Output } from "./output.ts";
import { readFile, readStdin } from "./read.ts";
import { unifiedDiff } from "./unified_diff.ts";
import { Writes } from "./writes.ts";

const STDIN = "<stdin>";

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
  const writes = new Writes(output);
  let hasChanged = false;
  for (const path of listInputs(args.paths, (path, error) => output.fail(path, error))) {
    try {
      const text = path === "-" ? await readStdin() : readFile(path);
      if (text !== undefined && await fixOne(path, text, args, output, writes)) hasChanged = true;
    } catch (error) {
      output.fail(path === "-" ? STDIN : path, error);
    }
  }
  await writes.finish();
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
      for (const file of listFiles(path, fail)) {
        const key = paths.length === 1 ? file : resolve(current, file);
        if (!seen.has(key)) yield file;
        seen.add(key);
      }
    } catch (error) {
      fail(path, error);
    }
  }
}

function listFiles(path: string, fail: (path: string, error: unknown) => void): Iterable<string> {
  if (path === "-") return [path];
  const stats = statSync(path);
  if (stats.isDirectory()) return findMarkdownFiles(path, fail);
  if (stats.isFile()) return [path];
  throw new Error("Not a regular file. Pipe it to standard input instead.");
}

/** Handles one input as the mode asks, and returns whether aligning changes it. */
async function fixOne(
  path: string,
  text: string,
  args: Arguments,
  output: Output,
  writes: Writes,
): Promise<boolean> {
  const isStdin = path === "-";
  const name = isStdin ? STDIN : path;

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
    await writes.start(
      path,
      chunks,
      `realigned ${name}, ${changedLines}/${totalLines} lines changed`,
    );
  }
  return hasChanged;
}
