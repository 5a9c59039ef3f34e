/**
 * Plans the changes that reverse stored steps. It works on a picture of the disk, which each planned
 * change updates, so several steps can be tried before any is written.
 *
 * @module
 */

import { differInCase } from "../../../support/disk/operations.ts";
import { around, Objection } from "../../anchors/resolve.ts";
import type { Call } from "../../call.ts";
import type { FileTarget, PathInfo } from "../../files.ts";
import { Document } from "../../text/document.ts";
import { decodeContent, UTF_8 } from "../../text/encoding.ts";
import { Lines } from "../../text/lines.ts";
import { invertRuns } from "../../text/runs.ts";
import { type Change, type Copy, type Move, replacedBy, toChange } from "../change.ts";
import { copyIn, type Entry, reverseEdit } from "../commit/entry.ts";
import { copyIfPossible, hashOf, inspect } from "../file_changes.ts";
import type { Step } from "../commit/journal.ts";
import type { Failure } from "../objections.ts";

/** What is at one path in the picture. */
interface Slot {
  info: PathInfo;
  /** Reads it, or gives `undefined` for what is too large or no file. */
  copy(): Promise<Copy | undefined>;
}

/** The picture, and the reversal of one step after another in it. */
export class Reversal {
  /** Why entries could not be reversed. Once there is one, no plan may be written. */
  readonly failures: Failure[] = [];
  readonly #call: Call;
  readonly #action: "undo" | "redo";
  readonly #slots = new Map<string, Slot | undefined>();
  /** The path at which each version was found on disk. */
  readonly #found = new Map<string, string>();

  constructor(call: Call, action: "undo" | "redo") {
    this.#call = call;
    this.#action = action;
  }

  /** The changes, in order, that reverse a step. A file that is already as it was needs none. */
  async plan({ entries }: Step): Promise<Change[]> {
    const changes = new Map<Entry, Change>();
    for (const entry of entries.toReversed()) {
      const change = await this.#reverse(entry);
      if (change) changes.set(entry, change);
    }
    returnMovedLines(changes);
    return [...changes.values()];
  }

  async #reverse(entry: Entry): Promise<Change | undefined> {
    const file = { path: entry.path, displayPath: entry.displayPath };
    if (entry.kind === "move") return await this.#moveBack(entry.to, file);
    const slot = await this.#at(file);
    const copy = await slot?.copy();
    const hash = copy && hashOf(copy);
    const isAsBefore = entry.kind === "create" ? !slot : hash === entry.before;
    if (isAsBefore) return undefined;

    if (entry.kind === "remove") {
      if (slot) return this.#fail(`${file.displayPath} exists again`);
      const restored = copyIn(entry);
      this.#put(file, () => restored);
      return { kind: "restore", file, copy: restored };
    }
    if (!slot) return this.#fail(`${file.displayPath} has gone`);
    const { version } = slot.info;
    if (copy && hash === entry.after) {
      const change = entry.kind === "create"
        ? this.#uncreate(file, version, copy)
        : this.#unedit(entry, version, copy);
      if (change) return change;
    }
    const document = copy?.content && new Document(file, version, copy.content);
    const offset = entry.kind === "modify" && !entry.encoding ? entry.patches[0]?.[0] ?? 0 : 0;
    const isOnDisk = (await inspect(this.#call, file))?.version === version;
    return this.#fail(`${file.displayPath} has changed`, isOnDisk ? document : undefined, offset);
  }

  #uncreate(file: FileTarget, version: string, copy: Copy): Change {
    // Where files cannot be deleted, the nearest thing is to empty them.
    if (!this.#call.files.remove && copy.content) {
      const document = new Document(file, version, copy.content);
      return toChange(document, { lines: new Lines(""), kept: [] }, "tool");
    }
    this.#slots.set(file.path, undefined);
    return { kind: "remove", file, version, copy };
  }

  #unedit(entry: Entry & { kind: "modify" }, version: string, copy: Copy): Change | undefined {
    const encoding = entry.encoding ?? UTF_8;
    const content = copy.content?.encoding === encoding
      ? copy.content
      : decodeContent(copy.bytes, encoding);
    const change = content && reverseEdit(entry, new Document(entry, version, content));
    if (!change) return undefined;
    const { after } = change;
    this.#put(entry, () => ({ bytes: after.bytes, mode: copy.mode, content: after }));
    return change;
  }

  /** Moving a file back loses nothing, so it need not be unchanged. */
  async #moveBack(file: FileTarget, origin: FileTarget): Promise<Move | undefined> {
    const [slot, atOrigin] = [await this.#at(file), await this.#at(origin)];
    if (!slot) return atOrigin ? undefined : this.#fail(`${file.displayPath} has gone`);
    if (slot.info.type !== "file" && slot.info.link === undefined) {
      return this.#fail(`${file.displayPath} has changed`);
    }
    if (atOrigin) return this.#fail(`${origin.displayPath} exists again`);
    this.#slots.set(origin.path, slot).set(file.path, undefined);
    const content = (await slot.copy())?.content;
    return { kind: "move", file, version: slot.info.version, to: origin, content };
  }

  async #at(file: FileTarget): Promise<Slot | undefined> {
    if (this.#slots.has(file.path)) return this.#slots.get(file.path);
    const info = await inspect(this.#call, file);
    // Where case is ignored, a file that is in the picture answers to other spellings too.
    if (!info || differInCase(this.#found.get(info.version) ?? file.path, file.path)) {
      return undefined;
    }
    this.#found.set(info.version, file.path);
    let copy: Promise<Copy | undefined> | undefined;
    const slot = { info, copy: () => copy ??= copyIfPossible(this.#call, file, info) };
    this.#slots.set(file.path, slot);
    return slot;
  }

  /** Puts a planned file into the picture. Its version will be known only once it is written. */
  #put({ path }: FileTarget, copy: () => Copy): void {
    const info: PathInfo = { type: "file", version: `planned ${path}`, size: 0 };
    this.#slots.set(path, { info, copy: () => Promise.resolve(copy()) });
  }

  #fail(cause: string, document?: Document, offset = 0): undefined {
    const message = this.#action === "undo"
      ? `${cause} since your edit, and undo would overwrite that. ` +
        this.#call.remedies.revertAnotherWay
      : `${cause} since your undo, and redo would overwrite that. Make the change again instead.`;
    const rows = document ? around(document.lines.lineAt(offset)) : [];
    this.failures.push({ objection: new Objection("E_UNDO_STALE", message, rows), document });
  }
}

/** Sends the lines that entries moved back to where they came from, with their anchors. */
function returnMovedLines(changes: ReadonlyMap<Entry, Change>): void {
  const origins = new Map<string, Change>();
  for (const [entry, change] of changes) {
    if ("before" in entry) origins.set(`${entry.before} ${entry.path}`, change);
  }
  for (const [entry, change] of changes) {
    const from = replacedBy(change);
    if (!from || !("moved" in entry)) continue;
    for (const { path, hash, runs } of entry.moved ?? []) {
      const origin = origins.get(`${hash} ${path}`);
      if (origin?.kind !== "modify" && origin?.kind !== "restore") continue;
      (origin.moved ??= []).push({ from, runs: invertRuns(runs) });
    }
  }
}
