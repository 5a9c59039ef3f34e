import { lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { isInside } from "../../../support/is_inside.ts";
import type { FileDraft } from "./file_draft.ts";
import { type FileOperation, refuseEdit } from "./workspace_edit.ts";

/** The most files in a folder that a server renames or deletes. */
const MAX_FOLDER_FILES = 1000;

/** A file that a change leaves in place, creates or moves. */
export interface DraftedFile {
  /** Where it is on disk; absent for a new file. */
  origin?: string;
  /** Its text, once that has been edited. */
  draft?: FileDraft;
}

/**
 * The disk as it would be after some file operations, which reduces any sequence of them to its
 * outcome. After "rename a to b, rename b to c", `files` holds only c, whose origin is a.
 */
export class DraftTree {
  /** The files that were touched, by where they end up. */
  readonly files = new Map<string, DraftedFile>();
  /** The files on disk that were touched. From then on, only `files` says what is at their paths. */
  readonly #touched = new Set<string>();

  /** The files on disk that end up nowhere. */
  removed(): string[] {
    const kept = new Set([...this.files.values()].map(({ origin }) => origin));
    return [...this.#touched].filter((path) => !kept.has(path));
  }

  /** The file at a path, to be edited. */
  fileAt(path: string): DraftedFile | undefined {
    if (!this.#touched.has(path) && !this.files.has(path) && kindOnDisk(path)) {
      this.#touched.add(path);
      this.files.set(path, { origin: path });
    }
    return this.files.get(path);
  }

  /** @throws {LspError} If it would overwrite something, or its source is missing. */
  apply(operation: FileOperation): void {
    const { kind, path, optional } = operation;
    const destination = kind === "rename" ? operation.to : path;
    if (kind === "rename" && destination === path) return;
    if (kind !== "delete" && this.#exists(destination) && !isSameFile(operation)) {
      if (optional) return;
      throw refuseEdit(`The change would overwrite ${destination}`);
    }
    if (kind === "create") return void this.files.set(path, {});

    const sources = this.#filesAt(path);
    if (sources.length === 0 && !(kind === "delete" && optional)) {
      throw refuseEdit(`The change would ${kind} ${path}, which is missing or holds no file`);
    }
    if (kind === "delete" && !operation.recursive && sources.some((source) => source !== path)) {
      throw refuseEdit(`The change would delete ${path}, a folder that is not empty`);
    }
    for (const source of sources) {
      const file = this.fileAt(source)!;
      this.files.delete(source);
      if (kind === "rename") this.files.set(destination + source.slice(path.length), file);
    }
  }

  #exists(path: string): boolean {
    return this.#filesAt(path).length > 0;
  }

  /** The file at a path, or those in the folder there. */
  #filesAt(path: string): string[] {
    if (this.files.has(path)) return [path];
    const drafted = [...this.files.keys()].filter((each) => isInside(path, each));
    return [...drafted, ...listOnDisk(path).filter((each) => !this.#touched.has(each))];
  }
}

function kindOnDisk(path: string): "file" | "folder" | "other" | undefined {
  try {
    const info = lstatSync(path);
    return info.isFile() ? "file" : info.isDirectory() ? "folder" : "other";
  } catch {
    return undefined;
  }
}

function listOnDisk(top: string): string[] {
  const files: string[] = [];
  const pending = [top];
  for (const path of pending) {
    const kind = kindOnDisk(path);
    // The workspace follows links, and would move or delete what this one leads to.
    if (kind === "other") throw refuseEdit(`The change reaches ${path}, a link or a special file`);
    if (kind === "file") files.push(path);
    if (kind === "folder") { for (const name of readdirSync(path)) pending.push(join(path, name)); }
    if (files.length > MAX_FOLDER_FILES) {
      throw refuseEdit(`The change reaches ${top}, which holds over ${MAX_FOLDER_FILES} files`);
    }
  }
  return files;
}

/** Whether a rename changes only the case of a name, on a disk that ignores case. */
function isSameFile(operation: FileOperation): boolean {
  if (operation.kind !== "rename") return false;
  const { path, to } = operation;
  if (path.toLowerCase() !== to.toLowerCase()) return false;
  const [from, onto] = [path, to].map((each) => lstatSync(each, { throwIfNoEntry: false })?.ino);
  return from !== undefined && from === onto;
}
