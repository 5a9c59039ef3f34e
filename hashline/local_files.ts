import { createReadStream } from "node:fs";
import { mkdir, readFile, realpath, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { isReadOnly } from "../support/is_read_only.ts";
import { KeyedQueue } from "../support/keyed_queue.ts";
import { lockPaths } from "../support/lock_paths.ts";
import { replaceFile } from "../support/replace_file.ts";
import { toDisplayPath } from "./display_path.ts";
import type { FileInfo, Files, FileTarget } from "./files.ts";

/** Like the disk, this is shared by all workspaces: a file's check and write must not interleave. */
const writes = new KeyedQueue();

/** The files of this machine, with relative paths starting at `root`. */
export function localFiles(root: string): Files {
  return {
    async resolve(path) {
      const absolute = resolve(root, path);
      return { path: await canonical(absolute), displayPath: toDisplayPath(root, absolute) };
    },
    stat: describe,
    read: (file) => readFile(file.path),
    async *stream(file) {
      const decoder = new TextDecoder("utf-8", { fatal: true });
      for await (const chunk of createReadStream(file.path)) {
        yield decoder.decode(chunk, { stream: true });
      }
      yield decoder.decode();
    },
    write: (file, text, version) => writes.run([file.path], () => write(file, text, version)),
    isReadOnly: (file) => isReadOnly(file.path),
    exclusive: lockPaths,
  };
}

async function write(file: FileTarget, text: string, version: string | undefined) {
  if ((await describe(file))?.version !== version) return undefined;
  if (version === undefined) await mkdir(dirname(file.path), { recursive: true });
  await replaceFile(file.path, text);
  return (await describe(file))?.version ?? "removed";
}

async function canonical(path: string): Promise<string> {
  const real = await realpath(path).catch(ignoreMissing);
  if (real !== undefined || dirname(path) === path) return real ?? path;
  return join(await canonical(dirname(path)), basename(path));
}

async function describe(file: FileTarget): Promise<FileInfo | undefined> {
  const info = await stat(file.path, { bigint: true }).catch(ignoreMissing);
  return info && {
    type: info.isFile() ? "file" : info.isDirectory() ? "directory" : "other",
    version: `${info.ino}:${info.size}:${info.mtimeNs}:${info.ctimeNs}`,
    size: Number(info.size),
  };
}

function ignoreMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== "ENOENT" && error.code !== "ENOTDIR") throw error;
}
