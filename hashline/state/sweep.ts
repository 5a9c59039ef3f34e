import { readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { Copies, findDeleted } from "./copies.ts";

/** What all conversations together may keep. */
export interface Retention {
  /** How long a conversation's state outlives its last use. */
  maxAgeMs: number;
  /** The size of all state. */
  maxBytes: number;
}

/** Thirty days and 1 GiB. */
export const DEFAULT_RETENTION: Retention = { maxAgeMs: 30 * 86_400_000, maxBytes: 2 ** 30 };

interface Entry {
  path: string;
  bytes: number;
  usedAt: number;
}

/**
 * Deletes expired conversations, and the copies of deleted files. Then, while the rest is too large,
 * deletes the oldest copies of text, whose loss costs least, and after them the oldest conversations.
 */
export async function sweep(root: string, { maxAgeMs, maxBytes }: Retention): Promise<void> {
  const conversations: Entry[] = [];
  const texts: Entry[] = [];
  for (const folder of await list(root)) {
    const log = await measure(join(folder, "log")) ?? await measure(folder);
    if (!log) continue;
    if (Date.now() - log.usedAt > maxAgeMs) {
      await remove(folder);
      continue;
    }
    conversations.push({ ...log, path: folder });
    await removeOrphans(new Copies(folder));
    const copies = await Promise.all((await list(join(folder, "texts"))).map(measure));
    for (const copy of copies) if (copy) texts.push(copy);
  }
  const oldestFirst = (a: Entry, b: Entry) => a.usedAt - b.usedAt;
  const entries = [...texts.sort(oldestFirst), ...conversations.sort(oldestFirst)];
  let bytes = entries.reduce((sum, entry) => sum + entry.bytes, 0);
  for (const entry of entries) {
    if (bytes <= maxBytes) break;
    await remove(entry.path);
    bytes -= entry.bytes;
  }
}

async function removeOrphans(copies: Copies): Promise<void> {
  for (const path of await findDeleted(await copies.listed())) copies.remove(path);
}

// Another host may be sweeping too, so anything can vanish.
async function list(folder: string): Promise<string[]> {
  return (await readdir(folder).catch(() => [])).map((name) => join(folder, name));
}

async function measure(path: string): Promise<Entry | undefined> {
  const info = await stat(path).catch(() => undefined);
  return info && { path, bytes: info.size, usedAt: info.mtimeMs };
}

function remove(path: string): Promise<void> {
  return rm(path, { recursive: true, force: true });
}
