import { spawn } from "node:child_process";
import { existsSync, mkdirSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ROOT } from "../../scripts/run.ts";
import { DENO } from "../../scripts/setup.ts";
import type { HolderOptions } from "./holder.ts";

/**
 * Starts the process that holds a session, and waits until DSH asks its model for the first time.
 *
 * @param folder Where the session is kept.
 * @throws If the folder exists, or the session could not start. Then no new folder is left.
 */
export async function startSession(folder: string, options: HolderOptions): Promise<void> {
  if (existsSync(folder)) throw new Error(`${folder} exists. Choose another name for the session.`);
  mkdirSync(dirname(folder), { recursive: true });
  mkdirSync(folder);
  writeFileSync(join(folder, "options.json"), JSON.stringify(options));
  const logFile = join(folder, "log.txt");
  const log = openSync(logFile, "a");
  const holder = spawn(DENO, ["run", "-A", join(import.meta.dirname!, "holder.ts"), folder], {
    cwd: ROOT,
    detached: true,
    stdio: ["ignore", log, log],
  });
  while (!existsSync(join(folder, "address"))) {
    if (holder.exitCode !== null || holder.signalCode !== null) {
      const printed = readFileSync(logFile, "utf8").trim();
      rmSync(folder, { recursive: true });
      throw new Error(printed || "The session's process ended before DSH had started.");
    }
    await sleep(100);
  }
  holder.unref();
}
