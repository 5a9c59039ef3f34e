/**
 * Runs the programs that the scripts and tests depend on.
 *
 * @module
 */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import process from "node:process";
import { text } from "node:stream/consumers";

/** The checkout. */
export const ROOT: string = resolve(import.meta.dirname!, "..");

/** Options for {@linkcode run}. */
export interface RunOptions {
  /** Defaults to the checkout. */
  cwd?: string;
  /** Laid over this process's environment. */
  env?: Record<string, string>;
  /** Show the output as it comes instead of returning it. */
  show?: boolean;
  /** Return a failure instead of throwing it. */
  noThrow?: boolean;
  /** End the program after this long, which is a failure. */
  timeoutMs?: number;
}

/** Runs a program to its end. A failure throws, with all that the program printed. */
export async function run(
  [program, ...args]: readonly string[],
  { cwd = ROOT, env, show, noThrow, timeoutMs }: RunOptions = {},
): Promise<{ code: number | null; stdout: string; stderr: string }> {
  // On Windows npm is a batch file, which only a shell can start.
  const shell = process.platform === "win32" && program === "npm";
  const child = spawn(program, shell ? args.map((arg) => `"${arg}"`) : args, {
    cwd,
    env: { ...process.env, ...env },
    stdio: show ? "inherit" : ["ignore", "pipe", "pipe"],
    shell,
    timeout: timeoutMs,
  });
  const [[code], stdout, stderr] = await Promise.all([
    once(child, "close"),
    child.stdout ? text(child.stdout) : "",
    child.stderr ? text(child.stderr) : "",
  ]);
  if (code !== 0 && !noThrow) {
    throw new Error(`${[program, ...args].join(" ")} exited with ${code}\n${stdout}${stderr}`);
  }
  return { code, stdout, stderr };
}
