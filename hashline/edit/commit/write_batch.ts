/**
 * Writes all the changes of a batch or none, under its files' lock and after its journal.
 *
 * @module
 */

import { mapAhead } from "../../../support/map_ahead.ts";
import { messageOf } from "../../../support/message_of.ts";
import type { Call } from "../../call.ts";
import { Refusal } from "../../errors.ts";
import type { Files, FileTarget } from "../../files.ts";
import type { Transaction } from "../../state/transaction.ts";
import type { Content } from "../../text/content.ts";
import { toBuffer } from "../../text/encoding.ts";
import { type Change, type Copy, fileOf, filesOf } from "../change.ts";
import { Conflict, isUnchanged, withFilesHeld } from "./conflict.ts";
import { toEntry } from "./entry.ts";
import { inspect } from "../file_changes.ts";
import {
  abandonStep,
  beginStep,
  endOfStage,
  finishStep,
  listFiles,
  progressOf,
  readStep,
  type Step,
} from "./journal.ts";
import { missingFolders } from "./order.ts";

/** For each path that has been changed, its version now; `undefined` once nothing is there. */
export type Versions = Map<string, string | undefined>;

/**
 * Writes changes in their order, as one step of the agent's history.
 *
 * @throws {Conflict} If a file is no longer as it was planned for.
 */
export async function writeBatch(
  call: Call,
  transaction: Transaction,
  changes: readonly Change[],
  origin: Pick<Step, "label" | "reverses">,
): Promise<Versions> {
  const targets = new Map(changes.flatMap(filesOf).map((file) => [file.path, file]));
  const files = [...targets.values()];
  const entries = changes.map(toEntry);
  for (const change of changes) await assertPossible(call.files, change);
  // Damaged state must come to light now, while a refusal is still true.
  for (const { path } of files) transaction.storedLedger(path);
  for (const file of files) await call.observations?.announce?.(file);
  call.signal?.throwIfAborted();

  return await withFilesHeld(call, files, async () => {
    await assertAsPlanned(call, changes, [...targets.keys()]);
    const step = { ...origin, entries, folders: await missingFolders(call, changes) };
    const versions: Versions = new Map();
    try {
      await writeStep(call, transaction, changes, step, versions);
    } finally {
      for (const [path, version] of versions) {
        call.observations?.record(targets.get(path)!, version);
      }
    }
    return versions;
  });
}

/** Deletes those of the folders that are empty. One that stays costs nothing, so it never fails. */
export async function removeFolders(call: Call, folders: readonly string[]): Promise<void> {
  for (const path of folders.toReversed()) {
    await call.files.removeFolder?.({ path, displayPath: path }).catch(() => {});
  }
}

/** Cancelling must not stop this halfway. */
async function writeStep(
  call: Call,
  transaction: Transaction,
  changes: readonly Change[],
  step: Step,
  versions: Versions,
): Promise<void> {
  const key = beginStep(transaction, step);
  let done = 0;
  try {
    while (done < changes.length) {
      transaction.own.stage = done;
      transaction.save();
      // One text is replaced atomically. All else can be lost or left half done by a power cut.
      if (changes.length > 1 || changes[0].kind === "remove") await transaction.sync();
      const end = endOfStage(step.entries, done);
      for (; done < end; done++) await perform(call.files, changes[done], versions);
    }
  } catch (cause) {
    if (!(cause instanceof Conflict) && await tookEffect(call, changes[done], versions)) done++;
    const stuck = await rollBack(call, transaction, changes.slice(0, done), versions, step);
    await removeFolders(call, step.folders);
    abandonStep(transaction, key, step.entries.slice(0, stuck));
    if (stuck === 0) throw cause;
    throw new Refusal(
      "E_PARTIAL_WRITE",
      `Writing failed (${messageOf(cause)}), and so did restoring. ` +
        `Changed: ${listFiles(step.entries.slice(0, stuck))}. ` +
        `Unchanged: ${listFiles(step.entries.slice(stuck)) || "none"}. ` +
        call.remedies.undoPartialWrite,
      { cause },
    );
  }
  if (step.reverses !== undefined) {
    await removeFolders(call, readStep(transaction, step.reverses)!.folders);
  }
  finishStep(transaction, key);
}

/** Whether a change is on disk although it failed, as when its answer was lost. */
async function tookEffect(call: Call, change: Change, versions: Versions): Promise<boolean> {
  try {
    if (await progressOf(call, toEntry(change)) !== "written") return false;
    for (const file of filesOf(change)) {
      versions.set(file.path, (await inspect(call, file))?.version);
    }
    return true;
  } catch {
    return false;
  }
}

/**
 * Reverses changes, the last first, up to one that cannot be reversed.
 *
 * @returns How many of them are still on disk.
 */
async function rollBack(
  call: Call,
  transaction: Transaction,
  done: readonly Change[],
  versions: Versions,
  { entries }: Step,
): Promise<number> {
  for (let index = done.length - 1; index >= 0; index--) {
    try {
      if (index < transaction.own.stage!) reopenStage(transaction, entries, index);
      await perform(call.files, inverseOf(done[index]), versions);
    } catch {
      return index + 1;
    }
  }
  return 0;
}

/** Keeps the journal true for a crash, as a rollback enters the stage that holds an entry. */
function reopenStage(transaction: Transaction, entries: Step["entries"], index: number): void {
  let start = 0;
  for (let end = endOfStage(entries, 0); end <= index; end = endOfStage(entries, end)) start = end;
  transaction.own.stage = start;
  try {
    transaction.save();
  } catch {
    // Putting the files back matters more, and a full disk may be why the batch failed.
  }
}

/** What a write needs to know of a change. */
type Operation =
  | { kind: "write"; file: FileTarget; content: Content; version?: string }
  | { kind: "restore"; file: FileTarget; copy: Copy }
  | { kind: "move"; file: FileTarget; to: FileTarget; version?: string }
  | { kind: "remove"; file: FileTarget; version?: string };

function inverseOf(change: Change): Operation {
  const file = fileOf(change);
  switch (change.kind) {
    case "modify":
      return { kind: "write", file, content: change.document.content };
    case "move":
      return { kind: "move", file: change.to, to: file };
    case "remove":
      return { kind: "restore", file, copy: change.copy };
    default:
      return { kind: "remove", file };
  }
}

/** Carries out one operation, guarded by the version in which the batch last saw its file. */
async function perform(files: Files, what: Change | Operation, versions: Versions): Promise<void> {
  const operation: Operation = "document" in what
    ? { kind: "write", file: fileOf(what), content: what.after, version: what.document.version }
    : what;
  const { file } = operation;
  const planned = "version" in operation ? operation.version : undefined;
  const version = versions.has(file.path) ? versions.get(file.path) : planned;
  const guarded = <T>(outcome: T | undefined | false): T => {
    if (outcome === undefined || outcome === false) throw new Conflict(file);
    return outcome;
  };
  switch (operation.kind) {
    case "write": {
      const { content } = operation;
      const writing = content.stored
        ? files.writeBytes!(file, content.bytes, version)
        : files.write(file, content.raw, version);
      versions.set(file.path, guarded(await writing));
      break;
    }
    case "restore": {
      const { bytes, isLink, mode } = operation.copy;
      const writing = isLink
        ? files.link!(file, toBuffer(bytes).toString())
        : files.writeBytes!(file, bytes, undefined, mode);
      versions.set(file.path, guarded(await writing));
      break;
    }
    case "move":
      versions.set(operation.to.path, guarded(await files.move!(file, operation.to, version!)));
      versions.set(file.path, undefined);
      break;
    case "remove":
      guarded(await files.remove!(file, version!));
      versions.set(file.path, undefined);
  }
}

/** Refuses a read-only file, and a change that these files cannot make or could not take back. */
async function assertPossible(files: Files, change: Change): Promise<void> {
  const file = fileOf(change);
  const needed: (keyof Files)[] = [];
  const isLink = "copy" in change && change.copy.isLink;
  if (change.kind === "move") needed.push("move");
  else if ("copy" in change) needed.push("remove", isLink ? "link" : "writeBytes");
  else if (change.after.stored) needed.push("writeBytes");
  const missing = needed.find((method) => !files[method]);
  if (missing) {
    const message =
      `${file.displayPath} cannot be changed so here: the workspace's files have no ` +
      `method "${missing}". Nothing was written. Use the shell for it.`;
    throw new Refusal("E_UNSUPPORTED", message);
  }
  const losesBytes = change.kind === "modify" || (change.kind === "remove" && !isLink);
  if (losesBytes && await files.isReadOnly?.(file)) {
    const message = `${file.displayPath} is read-only. Nothing was written. ` +
      "Change what it is made from, or ask the user whether to make it writable.";
    throw new Refusal("E_READ_ONLY", message);
  }
}

/** Checks each file that a change finds as it was before the batch, so that few need rolling back. */
async function assertAsPlanned(
  call: Call,
  changes: readonly Change[],
  paths: readonly string[],
): Promise<void> {
  const touched = new Set<string>();
  const untouched: Change[] = [];
  for (const change of changes) {
    if (!touched.has(fileOf(change).path)) untouched.push(change);
    for (const { path } of filesOf(change)) touched.add(path);
  }
  const verdicts = mapAhead(untouched, async (change) => {
    return { file: fileOf(change), isSame: await isAsPlanned(call, change) };
  });
  for await (const { file, isSame } of verdicts) if (!isSame) throw new Conflict(file, paths);
}

async function isAsPlanned(call: Call, change: Change): Promise<boolean> {
  if ("document" in change) return await isUnchanged(call, change.document);
  const planned = "version" in change ? change.version : undefined;
  return (await inspect(call, fileOf(change)))?.version === planned;
}
