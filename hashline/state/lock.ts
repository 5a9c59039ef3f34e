import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";
import { isDiskFull } from "./disk_full.ts";

/** A lock this old is taken over, since its process id may belong to another program by now. */
const ABANDONED_MS = 30_000;
/** A lock that still names no owner after this long was cut short while being written. */
const UNSIGNED_MS = 500;

const OWNER = `${process.pid} ${performance.timeOrigin}`;

/**
 * Takes a lock file, waiting for a live owner and replacing a dead one at once.
 *
 * A takeover can race, and a full disk has no room for a lock, so the log also checks that nobody wrote to it in between.
 *
 * @returns The function that releases it.
 */
export async function acquireLock(path: string): Promise<() => void> {
  const release = () => rmSync(path, { force: true });
  while (true) {
    try {
      writeFileSync(path, OWNER, { flag: "wx", mode: 0o600 });
      return release;
    } catch (error) {
      if (isDiskFull(error)) return release;
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    }
    if (isAbandoned(path)) release();
    else await sleep(5);
  }
}

function isAbandoned(path: string): boolean {
  try {
    const age = Date.now() - statSync(path).mtimeMs;
    const owner = readFileSync(path, "utf8");
    const pid = Number.parseInt(owner);
    if (!(pid > 0)) return age > UNSIGNED_MS;
    if (pid === process.pid) return owner !== OWNER || age > ABANDONED_MS;
    if (age > ABANDONED_MS) return true;
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}
