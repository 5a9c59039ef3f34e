/**
 * Plans the changes that concern a file as a whole: creating, moving and deleting it.
 *
 * @module
 */

import { Buffer } from "node:buffer";
import { basename, dirname, join } from "node:path";
import { type Call, openDocument, openFound } from "../call.ts";
import { Refusal } from "../errors.ts";
import type { FileTarget, PathInfo } from "../files.ts";
import { LIMITS } from "../limits.ts";
import { Content, digest } from "../text/content.ts";
import { assertFile, decodeFile, Document } from "../text/document.ts";
import type { Copy, Move, Remove } from "./change.ts";

/** The document from which a new file is made. */
export function blankDocument(file: FileTarget): Document {
  return new Document(file, undefined, Content.of(""));
}

/** Reads a text file, or gives a blank document if it is missing. */
export async function openOrBlank(call: Call, path: string): Promise<Document> {
  const file = await call.files.resolve(path);
  const info = await call.files.stat(file);
  return info ? await openFound(call, file, info) : blankDocument(file);
}

/**
 * Plans to move a file of any kind, or a symbolic link itself. Whether `to` is free depends on the
 * rest of the batch, so that is judged later.
 *
 * @throws {Refusal} If there is no such file, or `to` names a folder.
 */
export async function planMove(call: Call, path: string, to: string): Promise<Move> {
  const { file, info } = await findFile(call, path);
  const destination = await resolveName(call, to);
  if (/[\\/]$/.test(to) || (await inspect(call, destination))?.type === "directory") {
    const example = `${destination.displayPath}/${basename(file.path)}`;
    const message = `${to} is a folder. Give the file's whole new path, such as ${example}.`;
    throw new Refusal("E_NOT_FILE", message);
  }
  const content = info.type === "file" ? (await openIfText(call, file))?.content : undefined;
  return { kind: "move", file, version: info.version, to: destination, content };
}

/**
 * Plans to delete a file of any kind, or a symbolic link itself.
 *
 * @throws {Refusal} If there is no such file, or it is too large to be kept for undo.
 */
export async function planRemove(call: Call, path: string): Promise<Remove> {
  const { file, info } = await findFile(call, path);
  if (info.size > LIMITS.removedBytes) throw tooLargeToRemove(file.displayPath);
  return { kind: "remove", file, version: info.version, copy: await takeCopy(call, file, info) };
}

/** The refusal for a deletion that could not be undone. */
export function tooLargeToRemove(what: string): Refusal {
  const message = `Deleting ${what} could not be undone, as one call keeps at most ` +
    `${LIMITS.removedBytes / 2 ** 20} MiB. Nothing was written. Delete less, or use the shell.`;
  return new Refusal("E_TOO_LARGE", message);
}

/** A copy of what is at a path, unless that is too large, or neither a file nor a link. */
export async function copyIfPossible(
  call: Call,
  file: FileTarget,
  info: PathInfo,
): Promise<Copy | undefined> {
  const isReadable = info.link !== undefined ||
    (info.type === "file" && info.size <= LIMITS.fileBytes);
  return isReadable ? await takeCopy(call, file, info) : undefined;
}

/** Reads all that it takes to make a file or link again. */
async function takeCopy(call: Call, file: FileTarget, info: PathInfo): Promise<Copy> {
  if (info.link !== undefined) return { bytes: Buffer.from(info.link), isLink: true };
  const bytes = await call.files.read(file, LIMITS.fileBytes);
  const content = decodeFile(bytes, call.store.encodings.of(file.path));
  return { bytes, mode: info.mode, content: content instanceof Content ? content : undefined };
}

/** Identifies a copy's bytes. A link differs from a file that holds its destination. */
export function hashOf({ bytes, isLink, content }: Copy): string {
  return isLink ? `link ${digest(bytes)}` : content?.byteHash ?? digest(bytes);
}

/** Describes what is at a path, without following a link there. */
export function inspect(call: Call, file: FileTarget): Promise<PathInfo | undefined> {
  return call.files.inspect ? call.files.inspect(file) : call.files.stat(file);
}

/** Resolves a path's folder, and leaves its last name as it is spelled, even if that is a link. */
export async function resolveName(call: Call, path: string): Promise<FileTarget> {
  const target = await call.files.resolve(path).catch((error) => {
    // A link that leads in a circle can still be moved or deleted.
    if ((error.cause ?? error).code !== "ELOOP") throw error;
    return { path, displayPath: path };
  });
  const { path: folder } = await call.files.resolve(dirname(target.displayPath));
  return { path: join(folder, basename(target.displayPath)), displayPath: target.displayPath };
}

async function findFile(call: Call, path: string): Promise<{ file: FileTarget; info: PathInfo }> {
  const named = await resolveName(call, path);
  const info = await inspect(call, named);
  if (info?.link !== undefined) return { file: named, info };
  if (!info) {
    throw new Refusal("E_NOT_FOUND", `${named.displayPath} does not exist. Check the path.`);
  }
  if (info.type === "directory") {
    const message = `${named.displayPath} is a folder. Name each of its files, or use the shell.`;
    throw new Refusal("E_NOT_FILE", message);
  }
  assertFile(named, info);
  // Where case is ignored, this finds the spelling under which the file's anchors are kept.
  return { file: await call.files.resolve(path), info };
}

/** Reads a file, or gives `undefined` if it is missing, too large or not text. */
export async function openIfText(call: Call, file: FileTarget): Promise<Document | undefined> {
  try {
    return await openDocument(call, file);
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}
