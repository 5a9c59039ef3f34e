/** Waits for other processes to let go of the index. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Call } from "../process/call.ts";
import { explainFailure } from "../process/failure.ts";

/** An editor refreshing the index holds its lock for a moment; that is worth waiting out. */
const LOCK_PATIENCE_MS = 1000;
const POLL_MS = 50;

/** Refuses, before anything is changed, if another process keeps the index locked. */
export async function awaitIndex(call: Call): Promise<void> {
  const lock = join(call.location.gitDir, "index.lock");
  for (let waited = 0; existsSync(lock); waited += POLL_MS) {
    if (waited >= LOCK_PATIENCE_MS) throw explainFailure(`'${lock}': File exists.`, call.remedies);
    await call.wait(sleep(POLL_MS));
  }
}
