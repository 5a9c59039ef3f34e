import { basename } from "node:path";
import { Resolver } from "../../anchors/resolve.ts";
import { type Call, openDocument, openFound } from "../../call.ts";
import type { Refusal } from "../../errors.ts";
import type { FileTarget } from "../../files.ts";
import { suggestNames } from "../../search/close_names.ts";
import type { Transaction } from "../../state/transaction.ts";
import type { Document } from "../../text/document.ts";
import type { Change } from "../change.ts";
import { blankDocument, planMove, planRemove } from "../file_changes.ts";
import { assertPathIsMeant } from "./new_path.ts";
import { FilePlan } from "./plan.ts";

/**
 * The files of one batch, and which of them a path means.
 *
 * An edit means the file that had the path before the call. Two things follow the order of the
 * items: once a file has been moved, its new path names it too; and lines that are added to the end
 * of a path which has been moved away or deleted begin a new file there.
 */
export class BatchFiles {
  /** The moves and removals of whole files. */
  readonly fileChanges: Change[] = [];
  /** What a result must say of files that a search left out. */
  readonly notices: string[] = [];
  readonly #call: Call;
  readonly #transaction: Transaction;
  readonly #targets = new Map<string, FileTarget>();
  readonly #existing = new Map<string, FilePlan>();
  readonly #created = new Map<string, FilePlan>();
  /** For each path that an item has moved a file to or from, or deleted: the file now there. */
  readonly #occupants = new Map<string, FileTarget | undefined>();
  readonly #missing = new Map<string, Refusal>();
  readonly #deleted = new Set<string>();

  constructor(call: Call, transaction: Transaction) {
    this.#call = call;
    this.#transaction = transaction;
  }

  /** The plans of all files that have been opened. */
  get plans(): FilePlan[] {
    return [...this.#existing.values(), ...this.#created.values()];
  }

  /** Whether the batch deletes a plan's file. */
  isDeleted({ document }: FilePlan): boolean {
    return document.version !== undefined && this.#deleted.has(document.path);
  }

  /** The plan of a file whose lines an edit names. @throws {Refusal} If it is no text file. */
  async open(path: string): Promise<FilePlan> {
    const file = await this.#resolve(path);
    if (this.#existing.has(file.path)) return await this.#planOf(file);
    const info = await this.#call.files.stat(file);
    if (info) return this.adopt(await openFound(this.#call, file, info));
    const arrived = this.#occupants.get(file.path);
    if (arrived) return await this.#planOf(arrived);
    if (!this.#missing.has(file.path)) {
      this.#missing.set(file.path, await suggestNames(this.#call, file));
    }
    throw this.#missing.get(file.path);
  }

  /** The plan of a file to whose end lines go, which need not exist. */
  async openEnd(path: string): Promise<FilePlan> {
    await assertPathIsMeant(this.#call.files, path);
    const file = await this.#resolve(path);
    const occupant = this.#occupants.has(file.path)
      ? this.#occupants.get(file.path)
      : await this.#call.files.stat(file) && file;
    if (occupant) return await this.#planOf(occupant);
    if (!this.#created.has(file.path)) {
      this.#created.set(file.path, this.#plan(blankDocument(file)));
    }
    return this.#created.get(file.path)!;
  }

  /** The plan of a file that has been read already, unless the batch has opened it before. */
  adopt(document: Document): FilePlan {
    if (!this.#existing.has(document.path)) this.#existing.set(document.path, this.#plan(document));
    return this.#existing.get(document.path)!;
  }

  /** Whether a path names a folder. */
  async isFolder(path: string): Promise<boolean> {
    const file = await this.#resolve(path);
    return !this.#existing.has(file.path) &&
      (await this.#call.files.stat(file))?.type === "directory";
  }

  /** Plans to move a file, or without a destination to delete it. `src/` keeps its name. */
  async moveOrDelete(path: string, destination: string | undefined): Promise<void> {
    const to = destination?.endsWith("/") ? destination + basename(path) : destination;
    const change = to ? await planMove(this.#call, path, to) : await planRemove(this.#call, path);
    if (to) await assertPathIsMeant(this.#call.files, to);
    this.fileChanges.push(change);
    const { file } = change;
    if (!this.#occupants.has(file.path)) this.#occupants.set(file.path, undefined);
    if (change.kind === "move") this.#occupants.set(change.to.path, file);
    else this.#deleted.add(file.path);
  }

  async #resolve(path: string): Promise<FileTarget> {
    if (!this.#targets.has(path)) this.#targets.set(path, await this.#call.files.resolve(path));
    return this.#targets.get(path)!;
  }

  async #planOf(file: FileTarget): Promise<FilePlan> {
    return this.#existing.get(file.path) ?? this.adopt(await openDocument(this.#call, file));
  }

  #plan(document: Document): FilePlan {
    return new FilePlan(new Resolver(this.#transaction, document, this.#call.resultBytes));
  }
}
