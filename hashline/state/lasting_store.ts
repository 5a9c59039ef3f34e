/**
 * State for a host that cannot tell where a conversation begins or ends, as an MCP server cannot.
 *
 * Any process may be sent an anchor that an earlier one gave out, so no spelling can be used twice.
 * Processes therefore share one conversation, but its anchors grow longer as they are used up. So a
 * process that finds the cheap ones gone begins the next *generation*: a new conversation, whose
 * anchors begin with its number, as `101owl` does. It refuses those of all other generations.
 *
 * @module
 */
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { epochPrefix } from "../anchors/anchor_source.ts";
import type { RowSettings } from "../settings.ts";
import { digest } from "../text/content.ts";
import { AnchorStore } from "./anchor_store.ts";
import type { AgentData, Transaction } from "./transaction.ts";

/** A long generation ends a little before its anchors grow from two words to three. */
const LONG_ANCHORS = 120_000;
/** A short one ends while most anchors of one word are left. With the number, that is two tokens. */
const SHORT_ANCHORS = 1500;
/** Only 900 numbers are one token, so the last hundred are kept for long generations. */
const SHORT_GENERATIONS = 800;
/** Agents whose undo steps are kept. Each process may bring new ones, which never come back. */
const MAX_AGENTS = 64;

/** Which store to open. */
export interface LastingStoreOptions {
  /** A private folder outside the workspace. */
  directory: string;
  /** What the processes have in common, such as the workspace's path. */
  name: string;
  /** The scheme that the workspace's settings ask for. A change of it begins a generation. */
  anchors: RowSettings["anchors"];
}

/**
 * Opens the store that all processes with this name share. Call it once in each.
 *
 * @throws If the folder cannot be written.
 */
export async function openLastingStore(options: LastingStoreOptions): Promise<AnchorStore> {
  const { directory, name, anchors } = options;
  // An empty file for each generation. These outlive the records, which expire.
  const markers = join(directory, "generations", digest(name));
  mkdirSync(markers, { recursive: true, mode: 0o700 });
  const begun = readdirSync(markers).map(Number).filter(Number.isInteger);
  for (let generation = Math.max(0, ...begun);; generation++) {
    const store = new AnchorStore({ directory, conversation: `${generation} ${name}` });
    const isUsable = await store.transact({ id: "opener" }, (transaction) => {
      const isKnown = transaction.get("generation") !== undefined;
      if (!isKnown && !begin(transaction, generation, markers)) return false;
      forgetOldAgents(transaction);
      const { cursor, scheme } = transaction.conversation;
      return cursor === 0 || (cursor < sizeOf(generation) && scheme === anchors);
    });
    if (isUsable) return store;
    await store.flush();
  }
}

function sizeOf(generation: number): number {
  return generation > 0 && generation < SHORT_GENERATIONS ? SHORT_ANCHORS : LONG_ANCHORS;
}

/** Fills in empty records, unless the generation was begun before and has lost them. */
function begin(transaction: Transaction, generation: number, markers: string): boolean {
  try {
    writeFileSync(join(markers, String(generation)), "", { flag: "wx", mode: 0o600 });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
    throw error;
  }
  const prefix = generation === 0 ? "" : epochPrefix(generation);
  transaction.set("conversation", { prefix, cursor: 0, batches: 0 });
  transaction.set("generation", generation);
  return true;
}

function forgetOldAgents(transaction: Transaction): void {
  for (const key of transaction.keys("agent:").slice(0, -MAX_AGENTS)) {
    const { undo, redo = [], writing } = transaction.get<AgentData>(key)!;
    // A batch that was cut short may hold the only copy of a file.
    if (writing !== undefined) continue;
    for (const each of [key, ...undo, ...redo]) transaction.set(each, undefined);
  }
}
