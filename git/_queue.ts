/** Keeps the writes to one repository in order. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Call } from "./_call.ts";
import { explainFailure } from "./_failure.ts";

/** An editor refreshing the index holds its lock for a moment; that is worth waiting out. */
const LOCK_PATIENCE_MS = 1000;

/** The last write of each busy repository. It is process-wide, as the locks that it spares are. */
const tails = new Map<string, Promise<unknown>>();

/** Does `work` once the earlier writes to the repository have ended. */
export async function inTurn<Result>(call: Call, work: () => Promise<Result>): Promise<Result> {
  const key = call.location.commonDir;
  const earlier = tails.get(key) ?? Promise.resolve();
  const result = call.wait(earlier).then(work);
  const tail = Promise.allSettled([earlier, result]).then(() => {
    if (tails.get(key) === tail) tails.delete(key);
  });
  tails.set(key, tail);
  return await result;
}

/** Refuses, before anything is changed, if another process keeps the index locked. */
export async function awaitIndex(call: Call): Promise<void> {
  const lock = join(call.location.gitDir, "index.lock");
  for (let waited = 0; existsSync(lock); waited += 50) {
    if (waited >= LOCK_PATIENCE_MS) throw explainFailure(`'${lock}': File exists.`);
    await call.wait(sleep(50));
  }
}
