/**
 * Lets this user's processes take turns at files, leaving nothing beside those files.
 *
 * A process that wants some paths writes a claim that lists them into a shared folder, and then
 * reads the other claims. If a live one lists any of the same paths, it withdraws its own and tries
 * again a moment later. Each writes before it reads, so of two rivals at least one sees the other.
 * No claim's name is ever used twice, so anyone may delete a dead process's without a race.
 *
 * @module
 */
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";
import { KeyedQueue } from "./keyed_queue.ts";

/** A claim that is not renewed for this long is dead: its process id may be another's by now. */
const EXPIRY_MS = 20_000;
const RENEWAL_MS = 2000;
const MAX_PAUSE_MS = 5;

/** Like the disk, this is shared by all callers, who then need not poll for each other. */
const turns = new KeyedQueue();
let userId: number | undefined;

/**
 * Runs `work` while no other caller, in any process of this user, holds one of `paths`.
 *
 * It is not re-entrant. Where the temporary folder cannot be written, it keeps out only the callers
 * in this process.
 *
 * @example Usage
 * ```ts
 * import assert from "node:assert/strict";
 *
 * assert.equal(await lockPaths(["/project/a.txt"], () => Promise.resolve("done")), "done");
 * ```
 *
 * @param paths Absolute and free of symbolic links. They need not exist.
 * @param signal Gives up the wait. Once `work` has started, it has no effect.
 */
export function lockPaths<Value>(
  paths: readonly string[],
  work: () => Promise<Value>,
  signal?: AbortSignal,
): Promise<Value> {
  // Many file systems ignore case, and elsewhere a needless wait does no harm.
  const keys = paths.map((path) =>
    createHash("sha256").update(path.normalize().toLowerCase()).digest("base64")
  );
  return turns.run(keys, async () => {
    const claim = await waitForTurn(new Set(keys), signal);
    if (claim === undefined) return await work();
    const renew = () => fs.utimes(claim, new Date(), new Date(), () => {});
    const renewal = setInterval(renew, RENEWAL_MS);
    try {
      return await work();
    } finally {
      clearInterval(renewal);
      withdraw(claim);
    }
  }, signal);
}

/** @returns The claim's file, or `undefined` if none can be written. */
async function waitForTurn(keys: Set<string>, signal?: AbortSignal): Promise<string | undefined> {
  while (true) {
    const name = `${process.pid}-${crypto.randomUUID()}`;
    let claim: string | undefined;
    try {
      const folder = openFolder();
      claim = join(folder, name);
      fs.writeFileSync(claim, [...keys].join("\n"), { flag: "wx" });
      const others = fs.readdirSync(folder).filter((other) => other !== name);
      if (!others.some((other) => liveKeys(folder, other).some((key) => keys.has(key)))) {
        return claim;
      }
    } catch {
      if (claim) withdraw(claim);
      return undefined;
    }
    withdraw(claim);
    await sleep(1 + Math.random() * MAX_PAUSE_MS);
    signal?.throwIfAborted();
  }
}

/** Makes the folder of claims. Hosts give their children differing `TMPDIR`s, so `/tmp` wins. */
function openFolder(): string {
  const parent = process.platform !== "win32" && fs.existsSync("/tmp") ? "/tmp" : tmpdir();
  userId ??= findUserId(parent);
  const folder = join(parent, `dsh-handtools-locks-${userId}`);
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  const info = fs.lstatSync(folder);
  if (!info.isDirectory() || info.uid !== userId) throw new Error(`${folder} is another user's`);
  return folder;
}

/** The owner of a new folder. `process.getuid` is missing on Windows, and Deno guards it. */
function findUserId(parent: string): number {
  const probe = fs.mkdtempSync(join(parent, "dsh-handtools-"));
  const { uid } = fs.statSync(probe);
  fs.rmdirSync(probe);
  return uid;
}

/** What a claim lists. A dead one lists nothing, and is deleted. */
function liveKeys(folder: string, name: string): string[] {
  const claim = join(folder, name);
  try {
    const isRenewed = Date.now() - fs.statSync(claim).mtimeMs < EXPIRY_MS;
    if (isRenewed && isRunning(Number.parseInt(name))) {
      return fs.readFileSync(claim, "utf8").split("\n");
    }
    withdraw(claim);
  } catch {
    // Its owner has just withdrawn it.
  }
  return [];
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH";
  }
}

function withdraw(claim: string): void {
  try {
    fs.unlinkSync(claim);
  } catch {
    // It is gone already, or will expire.
  }
}
