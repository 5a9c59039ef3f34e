/** Converts between the caller's paths and git's. */
import { Buffer } from "node:buffer";
import { existsSync, lstatSync, realpathSync, type Stats } from "node:fs";
import { basename, dirname, isAbsolute, join, posix, relative, resolve, sep } from "node:path";
import process from "node:process";
import { expandPath } from "../support/expand_path.ts";
import { GitError } from "./git_error.ts";
import type { Location } from "./process/locate.ts";

/**
 * A path from the top of the working tree, with one character per byte, so that a name in any
 * encoding survives the way back to git. Empty for the top itself.
 */
export type RawPath = string;

/** More than any system allows. The work on a path grows with the square of its depth. */
const MAX_PATH_CHARS = 4096;

/** The `path` of each item, in order. Of a rename, that is only the new one. */
export function pathsOf(items: readonly { path: string }[]): string[] {
  return items.map(({ path }) => path);
}

/** The bytes of text that holds {@linkcode RawPath}s. */
export function rawBytes(raw: string): Buffer {
  return Buffer.from(raw, "latin1");
}

/** The records of `-z` output. */
export function splitRecords(output: Buffer): string[] {
  return output.toString("latin1").split("\0").slice(0, -1);
}

/** Input for a command that reads `-z` records. */
export function joinRecords(records: readonly string[]): Buffer {
  return rawBytes(records.map((record) => `${record}\0`).join(""));
}

/** Reads raw bytes as UTF-8. */
export function decodeRaw(raw: string): string {
  return /[\x80-\xff]/.test(raw) ? rawBytes(raw).toString() : raw;
}

/** A path as the caller sees it: relative to the opened folder. */
export function showPath({ prefix }: Location, raw: RawPath): string {
  const path = decodeRaw(raw);
  if (prefix === "") return path || ".";
  if (path.startsWith(prefix)) return path.slice(prefix.length) || "./";
  return (posix.relative(`/${prefix}`, `/${path}`) || ".") + (path.endsWith("/") ? "/" : "");
}

/** Turns a caller's path into git's. Refuses one outside the working tree. */
export function resolvePath(location: Location, input: string): RawPath {
  if (typeof input !== "string" || input === "" || input.includes("\0")) {
    const message = `${JSON.stringify(input)} is not a path. Name a file or a folder.`;
    throw new GitError("E_GIT_ARGUMENT", message);
  }
  if (input.length > MAX_PATH_CHARS) {
    const message = `A path has over ${MAX_PATH_CHARS} characters. Name one file or folder.`;
    throw new GitError("E_GIT_ARGUMENT", message);
  }
  const absolute = toAbsolute(location, input);
  const leaves = (path: string) => path.split(sep, 1)[0] === ".." || isAbsolute(path);
  let path = relative(location.root, absolute);
  // The caller may know the working tree by a path through a symbolic link.
  if (leaves(path)) path = relative(location.root, enter(location.root, absolute));
  if (leaves(path)) {
    const message = `${input} is outside the repository ${location.root}. Name a path inside it.`;
    throw new GitError("E_GIT_PATH", message);
  }
  return Buffer.from(path.split(sep).join("/")).toString("latin1");
}

/** Expands `~` and `file://`, unless the opened folder really has an entry of such a name. */
function toAbsolute({ root, prefix }: Location, input: string): string {
  const plain = resolve(root, prefix, input);
  const expanded = expandPath(input);
  return expanded === input || existsSync(plain) ? plain : resolve(expanded);
}

/** Resolves the links of the outermost part of `path` that leads into `root`, and no others. */
function enter(root: string, path: string): string {
  const parent = dirname(path);
  if (parent === path) return path;
  const entered = join(enter(root, parent), basename(path));
  if (entered.startsWith(root + sep)) return entered;
  try {
    return realpathSync(entered);
  } catch {
    return entered;
  }
}

/** A pathspec that matches this path and what is under it, whatever characters it holds. */
export function literal(raw: RawPath): string {
  return `:(literal)${raw || "."}`;
}

/** The arguments that limit a command to a caller's path, if one is given. */
export function limitTo(location: Location, input: string | undefined): string[] {
  return input ? ["--", decodeRaw(literal(resolvePath(location, input)))] : ["--"];
}

/** The folders above a path, outermost first. */
export function parentsOf(raw: RawPath): RawPath[] {
  return [...raw.matchAll(/\/(?=.)/gs)].map(({ index }) => raw.slice(0, index));
}

/** A path in git's C-style quotes, for commands that read lines. */
export function quoteRaw(raw: RawPath): string {
  const octal = (char: string) => `\\${char.charCodeAt(0).toString(8).padStart(3, "0")}`;
  return `"${raw.replace(/[^ -~]|["\\]/g, octal)}"`;
}

const ESCAPES: Record<string, string> = {
  a: "\x07",
  b: "\b",
  t: "\t",
  n: "\n",
  v: "\v",
  f: "\f",
  r: "\r",
};

/** The path that git printed, in C-style quotes or without any. */
export function unquoteRaw(printed: string): RawPath {
  if (!printed.startsWith('"')) return printed;
  return printed.slice(1, -1).replace(
    /\\(\d{3}|.)/g,
    (_, code: string) =>
      code.length === 3 ? String.fromCharCode(parseInt(code, 8)) : ESCAPES[code] ?? code,
  );
}

/** A path for `node:fs`. */
export function diskPath({ root }: Pick<Location, "root">, raw: RawPath): string | Buffer {
  const text = decodeRaw(raw);
  if (!text.includes("\ufffd")) return join(root, text);
  // Deno would report such a file as missing, and a reset would then fail to save it.
  if ("deno" in process.versions) {
    const message =
      `The name ${text} is not UTF-8, which Deno cannot open. Rename it, or use Node.`;
    throw new GitError("E_GIT_PATH", message);
  }
  return Buffer.concat([Buffer.from(root + sep), rawBytes(raw)]);
}

/** What is at a path in the working tree, if anything. */
export function statPath(location: Location, raw: RawPath): Stats | undefined {
  const path = diskPath(location, raw);
  try {
    return lstatSync(path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT" || code === "ENOTDIR" || code === "ENAMETOOLONG") return undefined;
    const message = `${showPath(location, raw)} cannot be read (${code}). Fix its permissions.`;
    throw new GitError("E_GIT_PATH", message, { cause: error });
  }
}
