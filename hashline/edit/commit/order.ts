/**
 * Checks that a batch's changes fit together, and puts them in an order in which none overwrites.
 *
 * @module
 */

import { dirname } from "node:path";
import { differInCase } from "../../../support/disk/operations.ts";
import type { Call } from "../../call.ts";
import { Refusal } from "../../errors.ts";
import type { FileTarget, PathInfo } from "../../files.ts";
import { LIMITS } from "../../limits.ts";
import { type Change, destinationOf, fileOf, type Move } from "../change.ts";
import { inspect, tooLargeToRemove } from "../file_changes.ts";

/**
 * Orders a batch: edits, deletions, moves, and then new files. So a path that one change frees can
 * be taken by another, as when `a` moves to `b` and a new `a` is created.
 *
 * @throws {Refusal} If two changes claim one path, or a destination is taken.
 */
export async function orderChanges(call: Call, changes: readonly Change[]): Promise<Change[]> {
  const modified = changes.filter((change) => change.kind === "modify");
  const removed = changes.filter((change) => change.kind === "remove");
  const moves = changes.filter((change) => change.kind === "move");
  const created = changes.filter((change) => change.kind === "create");
  assertDistinct([...modified, ...removed].map(fileOf), "is edited or deleted by two items");
  assertDistinct([...removed, ...moves].map(fileOf), "is moved or deleted by two items");
  assertDistinct([...moves, ...created].map((each) => destinationOf(each)!), "would be made twice");
  if (removed.reduce((sum, { copy }) => sum + copy.bytes.length, 0) > LIMITS.removedBytes) {
    throw tooLargeToRemove(`these ${removed.length} files`);
  }

  const freed = new Set([...removed, ...moves].map(({ file }) => file.path));
  for (const change of [...moves, ...created]) {
    const to = destinationOf(change)!;
    const found = freed.has(to.path) ? undefined : await inspect(call, to);
    if (found && !isRespelling(change, found)) throw occupied(to);
  }
  return [...modified, ...removed, ...orderMoves(moves), ...created];
}

function occupied({ displayPath }: FileTarget): Refusal {
  const message = `${displayPath} already exists, and is never overwritten. Nothing was written. ` +
    "Choose another path, or delete or move that file in the same call.";
  return new Refusal("E_EXISTS", message);
}

/** Whether a move only changes a name's case, so that it finds the file itself at its destination. */
function isRespelling(change: Change, atDestination: PathInfo): boolean {
  return change.kind === "move" && differInCase(change.file.path, change.to.path) &&
    atDestination.version === change.version;
}

/**
 * The folders that writing a batch will create, each after its parent.
 *
 * @throws {Refusal} If a file is, or will be, where a folder is needed.
 */
export async function missingFolders(call: Call, changes: readonly Change[]): Promise<string[]> {
  const destinations = changes.flatMap((change) => destinationOf(change) ?? []);
  const taken = new Set(destinations.map(({ path }) => path));
  const visited = new Set<string>();
  const missing: string[] = [];
  for (const { path, displayPath } of destinations) {
    for (let folder = dirname(path); !visited.has(folder); folder = dirname(folder)) {
      visited.add(folder);
      const info = await call.files.stat({ path: folder, displayPath: folder });
      if (info?.type === "directory") break;
      if (info || taken.has(folder)) {
        const message = `${displayPath} cannot be made, as ${folder} is not a folder. ` +
          "Nothing was written. Choose another path.";
        throw new Refusal("E_NOT_FILE", message);
      }
      missing.push(folder);
    }
  }
  return missing.sort((a, b) => a.length - b.length);
}

function assertDistinct(files: readonly FileTarget[], fault: string): void {
  const paths = new Set<string>();
  for (const { path, displayPath } of files) {
    if (paths.has(path)) {
      throw new Refusal("E_OVERLAP", `${displayPath} ${fault}. Nothing was written. Keep one.`);
    }
    paths.add(path);
  }
}

/** Puts each move after the one that frees its destination: `b → c` goes before `a → b`. */
function orderMoves(moves: readonly Move[]): Move[] {
  const sources = new Set(moves.map(({ file }) => file.path));
  const byDestination = new Map(moves.map((move) => [move.to.path, move]));
  const ordered = new Set(moves.filter(({ to }) => !sources.has(to.path)));
  // A set's iterator also visits what is added on the way.
  for (const { file } of ordered) {
    const next = byDestination.get(file.path);
    if (next) ordered.add(next);
  }
  const circling = moves.find((move) => !ordered.has(move));
  if (!circling) return [...ordered];
  const message = `The moves of ${circling.file.displayPath} and ${circling.to.displayPath} go ` +
    "in a circle. Nothing was written. Move one of them to a free path first.";
  throw new Refusal("E_OVERLAP", message);
}
