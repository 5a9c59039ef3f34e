import { messageOf } from "../../../support/message_of.ts";
import { Objection } from "../../anchors/resolve.ts";
import type { Call } from "../../call.ts";
import { Refusal } from "../../errors.ts";
import type { ReversedCall } from "../../results.ts";
import type { Transaction } from "../../state/transaction.ts";
import { carryOver } from "../commit/carry_over.ts";
import type { Change } from "../change.ts";
import { Checks } from "../commit/checks.ts";
import { type Committed, reportWritten } from "../commit/commit.ts";
import { withFilesHeld } from "../commit/conflict.ts";
import { dropStep, pathsOf, readStep, type Step } from "../commit/journal.ts";
import { refuse } from "../objections.ts";
import { Outcomes } from "../commit/outcomes.ts";
import { measure } from "../commit/report.ts";
import { resolveName } from "../file_changes.ts";
import { Reversal } from "./reversal.ts";
import { removeFolders, type Versions, writeBatch } from "../commit/write_batch.ts";

/** How far to go, and in which direction. */
export interface UndoOptions {
  /** How many calls to take back; 1 by default. */
  steps?: number;
  /** Whether to make undone calls again instead. Any other change by the agent forgets them. */
  redo?: boolean;
}

/** Reverses the agent's last calls, or the last that touched a file, in all of their files. */
export async function undoSteps(
  call: Call,
  transaction: Transaction,
  path: string | undefined,
  { steps = 1, redo = false }: UndoOptions,
): Promise<Committed> {
  if (!Number.isInteger(steps) || steps < 1) {
    const message = `steps is ${JSON.stringify(steps)}. Send a whole number from 1 up.`;
    throw new Refusal("E_BAD_REQUEST", message);
  }
  const action = redo ? "redo" : "undo";
  const chosen = await chooseSteps(call, transaction, path, steps, action);
  /** Plans steps one after another, and gives the changes of the last. */
  const plan = async (some: readonly Step[]) => {
    const reversal = new Reversal(call, action);
    let changes: Change[] = [];
    for (const [index, step] of some.entries()) {
      changes = await reversal.plan(step);
      if (reversal.failures.length === 0) continue;
      const blocked = `That blocks step ${index + 1} (${step.label}); steps: ${index} would work. `;
      const outcome = `${index > 0 ? blocked : ""}Nothing was written.`;
      throw refuse(call, transaction, reversal.failures.slice(0, 12), outcome);
    }
    return changes;
  };
  // If any step is stale, none is written.
  if (chosen.size > 1) await plan([...chosen.values()]);

  const outcomes = new Outcomes();
  const versions: Versions = new Map();
  const reversed: ReversedCall[] = [];
  const notices = chosen.size < steps ? [`That was all there is to ${action}.`] : [];
  for (const [key, step] of chosen) {
    try {
      const changes = await plan([step]);
      for (const entry of await write(call, transaction, key, step, changes)) {
        versions.set(...entry);
      }
      for (const change of changes) outcomes.add(change);
      reversed.push(describe(step, changes, redo));
      if (!call.files.remove && step.entries.some(({ kind }) => kind === "create")) {
        notices.push("Files cannot be deleted here, so those that the call created are now empty.");
      }
    } catch (error) {
      if (reversed.length === 0) throw error;
      notices.push(`Stopped after ${reversed.length} of ${chosen.size} steps: ${messageOf(error)}`);
      if (chosen.size < steps) notices.shift();
      break;
    }
  }
  const listed = outcomes.list();
  const result = reportWritten({ ...call, isPredictable: true }, transaction, listed, versions);
  result[redo ? "redone" : "undone"] = reversed;
  result.notices.push(...notices);
  return { result, checks: new Checks(call, listed) };
}

/** The newest steps, by key. With a path, those that touched that file, under any of its names. */
async function chooseSteps(
  call: Call,
  transaction: Transaction,
  path: string | undefined,
  most: number,
  action: "undo" | "redo",
): Promise<Map<string, Step>> {
  const names = path ? [await call.files.resolve(path), await resolveName(call, path)] : [];
  const wanted = new Set(names.map((file) => file.path));
  const chosen = new Map<string, Step>();
  for (const key of (transaction.own[action] ?? []).toReversed()) {
    const step = readStep(transaction, key);
    const touching = step?.entries.filter((entry) =>
      !path || pathsOf(entry).some((each) => wanted.has(each))
    );
    if (!touching?.length) continue;
    for (const each of touching.flatMap(pathsOf)) wanted.add(each);
    chosen.set(key, step!);
    if (chosen.size === most) break;
  }
  if (chosen.size) return chosen;
  const change = `change ${path ? `to ${names[0].displayPath} ` : ""}`;
  const message = action === "undo"
    ? `You have no ${change}left to undo. Use edit, or git for older versions.`
    : `You have no undone ${change}to redo; a new change forgets them. Make it again with edit.`;
  throw refuse(call, transaction, [{ objection: new Objection("E_NO_UNDO", message) }], "");
}

async function write(
  call: Call,
  transaction: Transaction,
  key: string,
  { label, folders }: Step,
  changes: readonly Change[],
): Promise<Versions> {
  if (changes.length === 0) {
    if (folders.length) await withFilesHeld(call, [], () => removeFolders(call, folders));
    dropStep(transaction, key);
    return new Map();
  }
  const versions = await writeBatch(call, transaction, changes, { label, reverses: key });
  carryOver(call, transaction, changes, versions, true);
  return versions;
}

/** The size of a call as it was first made, which an undo's own changes mirror. */
function describe({ label }: Step, changes: readonly Change[], isRedo: boolean): ReversedCall {
  const sizes = new Outcomes(changes).list().map(measure);
  const added = sizes.reduce((sum, size) => sum + size.added, 0);
  const removed = sizes.reduce((sum, size) => sum + size.removed, 0);
  const lines = isRedo ? { added, removed } : { added: removed, removed: added };
  return { call: label, files: sizes.length, ...lines };
}
