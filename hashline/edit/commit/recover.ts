import type { Call } from "../../call.ts";
import type { Transaction } from "../../state/transaction.ts";
import { withFilesHeld } from "./conflict.ts";
import type { Entry } from "./entry.ts";
import {
  abandonStep,
  endOfStage,
  finishStep,
  listFiles,
  type Progress,
  progressOf,
  readStep,
} from "./journal.ts";
import { removeFolders } from "./write_batch.ts";

/** Looks into a batch that a crash cut short, and leaves the agent a notice of it. */
export async function recover(call: Call, transaction: Transaction): Promise<void> {
  const { own } = transaction;
  const { writing: key, stage = 0 } = own;
  if (key === undefined) return;
  const step = readStep(transaction, key);
  if (!step) return abandonStep(transaction, key, []);

  const { entries } = step;
  const stageEnd = endOfStage(entries, stage);
  const states: Record<Progress, Entry[]> = { written: [], "as before": [], "changed since": [] };
  const begun: Entry[] = [];
  for (const [index, entry] of entries.entries()) {
    let state: Progress = index < stage ? "written" : "as before";
    if (index >= stage && index < stageEnd) {
      state = await progressOf(call, entry).catch(() => "changed since");
    }
    states[state].push(entry);
    // A move between disks can leave the file in both places. It is then whole where it was.
    if (state === "written" || (state === "changed since" && entry.kind !== "move")) {
      begun.push(entry);
    }
  }

  const isWhole = states.written.length === entries.length;
  const reversed = step.reverses === undefined ? undefined : readStep(transaction, step.reverses);
  const spare = isWhole ? reversed?.folders ?? [] : step.folders;
  if (spare.length) await withFilesHeld(call, [], () => removeFolders(call, spare));
  if (isWhole) finishStep(transaction, key);
  else abandonStep(transaction, key, begun);

  const summary = Object.entries(states).filter(([, each]) => each.length)
    .map(([state, each]) => `${state}: ${listFiles(each)}`).join("; ");
  const canUndo = own.undo.includes(key);
  own.notices.push(
    `A crash cut short your last ${reversed ? "undo or redo" : "change"}. Files ${summary}.` +
      (canUndo ? ` ${call.remedies.undoAfterCrash}` : ""),
  );
}
