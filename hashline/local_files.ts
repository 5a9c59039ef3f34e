import { createReadStream } from "node:fs";
import { readFile, realpath } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import * as disk from "../support/disk/operations.ts";
import { isReadOnly } from "../support/is_read_only.ts";
import { KeyedQueue } from "../support/keyed_queue.ts";
import { lockPaths } from "../support/lock_paths.ts";
import { toDisplayPath } from "./display_path.ts";
import type { Files, FileTarget } from "./files.ts";

/** Links followed in one path, as on Linux. */
const MAX_LINKS = 40;

/** Like the disk, this is shared by all workspaces: a file's check and write must not interleave. */
const writes = new KeyedQueue();

/** The files of this machine, with relative paths starting at `root`. */
export function localFiles(root: string): Required<Files> {
  return {
    async resolve(path) {
      const absolute = resolve(root, path);
      return { path: await canonical(absolute), displayPath: toDisplayPath(root, absolute) };
    },
    stat: (file) => disk.inspect(file.path),
    read: (file) => readFile(file.path),
    async *stream(file) {
      const decoder = new TextDecoder("utf-8", { fatal: true });
      for await (const chunk of createReadStream(file.path)) {
        yield decoder.decode(chunk, { stream: true });
      }
      yield decoder.decode();
    },
    write: (file, text, version) => change(file, () => disk.write(file.path, text, version)),
    isReadOnly: (file) => isReadOnly(file.path),
    exclusive: lockPaths,
    inspect: (file) => disk.inspect(file.path),
    writeBytes: (file, bytes, version, mode) =>
      change(file, () => disk.write(file.path, bytes, version, mode)),
    link: (file, destination) => change(file, () => disk.link(file.path, destination)),
    move: (file, to, version) => change(to, () => disk.move(file.path, to.path, version)),
    remove: (file, version) => writes.run([file.path], () => disk.remove(file.path, version)),
    removeFolder: async (folder) => void await disk.removeFolder(folder.path),
  };
}

/** Runs a guarded operation in its turn, and gives the version in which it leaves `file`. */
function change(file: FileTarget, operation: () => Promise<boolean>): Promise<string | undefined> {
  return writes.run([file.path], async () => {
    if (!await operation()) return undefined;
    return (await disk.inspect(file.path))?.version ?? "removed";
  });
}

/** Like `realpath`, but the file, its folders and a link's destination need not exist. */
async function canonical(path: string, followed = 0): Promise<string> {
  const real = await realpath(path).catch(disk.ignoreMissing);
  if (real !== undefined || dirname(path) === path) return real ?? path;
  const folder = await canonical(dirname(path), followed);
  const link = (await disk.inspect(path))?.link;
  if (link === undefined) return join(folder, basename(path));
  // The system finds no circle in `a -> missing/../a`, as it stops at the missing folder.
  if (followed === MAX_LINKS) {
    const message = `ELOOP: too many symbolic links encountered, realpath '${path}'`;
    throw Object.assign(new Error(message), { code: "ELOOP", path });
  }
  return canonical(resolve(folder, link), followed + 1);
}
