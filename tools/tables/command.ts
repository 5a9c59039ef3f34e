/**
 * An external fixer, which changes a file in place after the call has written it.
 *
 * @module
 */
import { resolve } from "node:path";
import { collect, type Spawn } from "../../support/spawn.ts";
import { type Counts, FixerError } from "./report.ts";
import type { TablesSettings } from "./settings.ts";

const MAX_LOGGED_BYTES = 1000;

/** What a host gives to the fixer of one call. */
export interface CommandHost {
  /** The agent's folder. */
  folder: string;
  /** Starts the fixer. */
  spawn: Spawn;
  /** The call's cancellation. */
  signal: AbortSignal;
}

/**
 * Runs `command` on one file, with no shell.
 *
 * @param path Absolute, so that it cannot be taken for an option.
 * @throws If the program cannot start, runs out of time, or ends with any status but 0.
 */
export async function runCommand(
  { folder, spawn, signal }: CommandHost,
  { command, commandArgs, cwd, timeoutMs }: TablesSettings,
  path: string,
): Promise<void> {
  const timeout = AbortSignal.timeout(timeoutMs);
  const child = spawn({
    argv: [command, ...commandArgs, path],
    cwd: resolve(folder, cwd),
    signal: AbortSignal.any([signal, timeout]),
  });
  const { exitCode, stderr } = await collect(child, MAX_LOGGED_BYTES);
  if (timeout.aborted) throw new FixerError(`timed out after ${timeoutMs} ms`);
  if (exitCode === 0) return;
  const reason = exitCode === null ? "killed" : `exit code ${exitCode}`;
  throw new FixerError(reason, stderr.toString().trim());
}

/** Another fixer may add and remove lines, so a line counts as changed if it has no equal left. */
export function compareLines(before: string, after: string): Counts {
  const [oldLines, newLines] = [before, after]
    .map((text) => text.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? []);
  const unmatched = new Map<string, number>();
  for (const line of oldLines) unmatched.set(line, (unmatched.get(line) ?? 0) + 1);
  let kept = 0;
  for (const line of newLines) {
    const count = unmatched.get(line) ?? 0;
    if (count > 0) kept++;
    unmatched.set(line, count - 1);
  }
  const totalLines = Math.max(oldLines.length, newLines.length);
  return { changedLines: before === after ? 0 : Math.max(totalLines - kept, 1), totalLines };
}
