/**
 * Runs an external fixer, confined as the calling session is.
 *
 * @module
 */
import { resolve } from "node:path";
import type { Context } from "@deepseek-ai/cordis";
import type { ToolExecution } from "@deepseek-ai/dsh-tools";
import { collect } from "../../../support/spawn.ts";
import { sessionFolder, sessionPolicy } from "../../host/session.ts";
import { confinedSpawn } from "../../host/spawn.ts";
import type { TablesSettings } from "../../../tools/tables/settings.ts";
import { FixerError } from "../../../tools/tables/report.ts";

const MAX_LOGGED_BYTES = 1000;

/**
 * Runs `command` on one file, with no shell.
 *
 * @param path Absolute, so that it cannot be taken for an option.
 * @throws If the program cannot start, runs out of time, or ends with any status but 0.
 */
export async function runCommand(
  ctx: Context,
  exec: ToolExecution,
  { command, commandArgs, cwd, timeoutMs }: TablesSettings,
  path: string,
): Promise<void> {
  const timeout = AbortSignal.timeout(timeoutMs);
  const child = confinedSpawn(ctx, sessionPolicy(ctx, exec))({
    argv: [command, ...commandArgs, path],
    cwd: resolve(sessionFolder(exec), cwd),
    signal: AbortSignal.any([exec.signal, timeout]),
  });
  const { exitCode, stderr } = await collect(child, MAX_LOGGED_BYTES);
  if (timeout.aborted) throw new FixerError(`timed out after ${timeoutMs} ms`);
  if (exitCode === 0) return;
  const reason = exitCode === null ? "killed" : `exit code ${exitCode}`;
  throw new FixerError(reason, stderr.toString().trim());
}
