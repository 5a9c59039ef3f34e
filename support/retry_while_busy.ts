import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";

/** What Windows answers while a virus scanner, indexer or editor has the file open. */
const BUSY = ["EPERM", "EACCES", "EBUSY"];
/** About a second and a quarter in all. */
const PAUSES_MS = [10, 20, 40, 80, 160, 320, 640];

/**
 * Runs a rename or deletion, and on Windows repeats it while another program holds the file.
 *
 * @throws The system's error, at once if it has another cause, or else when the pauses run out.
 */
export async function retryWhileBusy<Value>(
  operation: () => Promise<Value>,
  platform: string = process.platform,
): Promise<Value> {
  for (const pause of platform === "win32" ? PAUSES_MS : []) {
    try {
      return await operation();
    } catch (error) {
      if (!BUSY.includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
      await sleep(pause);
    }
  }
  return await operation();
}
