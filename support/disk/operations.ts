/**
 * Guarded changes to single local files. Each takes the version that its caller last saw, and does
 * nothing if the file has another. Paths are absolute.
 *
 * @module
 */
import * as fs from "node:fs/promises";
import { basename, dirname } from "node:path";
import { replaceFile } from "../replace_file.ts";
import { retryWhileBusy } from "../retry_while_busy.ts";

/** What is at a local path. A symbolic link is described itself, as `other`. */
export interface LocalInfo {
  type: "file" | "directory" | "other";
  /** Changes whenever the file does. */
  version: string;
  size: number;
  /** The permission bits. */
  mode: number;
  /** For a symbolic link, where it points. */
  link?: string;
}

/** Describes a path, or gives `undefined` when nothing is there. */
export async function inspect(path: string): Promise<LocalInfo | undefined> {
  const info = await fs.lstat(path, { bigint: true }).catch(ignoreMissing);
  return info && {
    type: info.isFile() ? "file" : info.isDirectory() ? "directory" : "other",
    version: `${info.ino}:${info.size}:${info.mtimeNs}:${info.ctimeNs}`,
    size: Number(info.size),
    mode: Number(info.mode) & 0o7777,
    ...info.isSymbolicLink() && { link: await fs.readlink(path) },
  };
}

/**
 * Replaces a file atomically, or creates it with its folders if `version` is `undefined`.
 *
 * @param mode The permission bits; by default the file's own, or the system's for a new one.
 * @returns Whether the guard held.
 */
export async function write(
  path: string,
  content: string | Uint8Array,
  version: string | undefined,
  mode?: number,
): Promise<boolean> {
  if ((await inspect(path))?.version !== version) return false;
  if (version === undefined) await fs.mkdir(dirname(path), { recursive: true });
  await replaceFile(path, content, mode);
  return true;
}

/** Creates a symbolic link, with its folders. Tells whether its path was free. */
export async function link(path: string, destination: string): Promise<boolean> {
  if (await inspect(path)) return false;
  await fs.mkdir(dirname(path), { recursive: true });
  await fs.symlink(destination, path);
  return true;
}

/** Deletes a file or link. Tells whether the guard held. */
export async function remove(path: string, version: string): Promise<boolean> {
  if ((await inspect(path))?.version !== version) return false;
  await retryWhileBusy(() => fs.unlink(path));
  return true;
}

/** Moves a file or link, creating folders. Tells whether the guard held and `to` was free. */
export async function move(path: string, to: string, version: string): Promise<boolean> {
  const info = await inspect(path);
  if (info?.version !== version) return false;
  await fs.mkdir(dirname(to), { recursive: true });
  if (await inspect(to) && !await isOtherSpelling(to, path)) return false;
  try {
    await retryWhileBusy(() => fs.rename(path, to));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EXDEV") throw error;
    await moveByCopying(path, to, info);
  }
  return true;
}

/** Deletes a folder if it is there and empty. Tells whether it did. */
export async function removeFolder(path: string): Promise<boolean> {
  try {
    await fs.rmdir(path);
    return true;
  } catch (error) {
    const { code = "" } = error as NodeJS.ErrnoException;
    if (["ENOENT", "ENOTDIR", "ENOTEMPTY", "EEXIST"].includes(code)) return false;
    throw error;
  }
}

/** Whether two paths are one name to a file system that ignores case. */
export function differInCase(path: string, other: string): boolean {
  return path !== other && path.normalize().toLowerCase() === other.normalize().toLowerCase();
}

/** Whether two paths that both seem to exist are one file, whose name the system reads in any case. */
async function isOtherSpelling(path: string, other: string): Promise<boolean> {
  if (!differInCase(path, other) || dirname(path) !== dirname(other)) return false;
  const names = await fs.readdir(dirname(path));
  return !names.includes(basename(path)) || !names.includes(basename(other));
}

/** Between two disks. Whatever fails, the file is whole in at least one place. */
async function moveByCopying(path: string, to: string, info: LocalInfo): Promise<void> {
  if (info.link === undefined) await fs.copyFile(path, to, fs.constants.COPYFILE_EXCL);
  else await fs.symlink(info.link, to);
  try {
    await retryWhileBusy(() => fs.unlink(path));
  } catch (error) {
    await fs.unlink(to);
    throw error;
  }
}

/** For `catch`: gives `undefined` if the error says that a path leads nowhere. */
export function ignoreMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== "ENOENT" && error.code !== "ENOTDIR") throw error;
}
