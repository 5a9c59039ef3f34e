/** Saves and restores working-tree files byte for byte, past line-ending rules and filters. */
import { Buffer } from "node:buffer";
import { randomUUID } from "node:crypto";
import { chmodSync, readdirSync, readFileSync, readlinkSync, type Stats } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { GitError } from "../git_error.ts";
import { findObject } from "../history/revisions.ts";
import { diskPath, joinRecords, parentsOf, type RawPath, showPath, statPath } from "../paths.ts";
import type { Call } from "../process/call.ts";
import type { SnapshotFile } from "./snapshot.ts";

/** The paths that git is about to change. */
export interface Touched {
  /** Get a file, which takes the place of whatever is in the way. */
  written: readonly RawPath[];
  /** Lose their file, if they have one. A folder there is left alone. */
  removed: readonly RawPath[];
  /** Get a submodule's folder, which takes the place of any file in the way. */
  folders?: readonly RawPath[];
}

/** What is on disk at those paths. */
export interface Capture {
  /** Every file and link that would be overwritten or removed. */
  files: Map<RawPath, Stats>;
  /** The touched paths that hold no file now. */
  absent: RawPath[];
}

export function capture(call: Call, touched: Touched): Capture {
  const { written, removed } = touched;
  const { location, limits } = call;
  const files = new Map<RawPath, Stats>();
  const folders = new Set<RawPath>();
  let bytes = 0;
  const keep = (path: RawPath, stats: Stats) => {
    if (files.has(path) || !(stats.isFile() || stats.isSymbolicLink())) return;
    files.set(path, stats);
    if ((bytes += stats.size) <= limits.maxSnapshotBytes) return;
    const message =
      `The files that this replaces take over ${limits.maxSnapshotBytes} bytes, too ` +
      `much to keep for an undo, so nothing changed. Move large ones such as ` +
      `${showPath(location, path)} away, or ask the user to raise maxSnapshotBytes.`;
    throw new GitError("E_GIT_TOO_LARGE", message);
  };
  const keepFolder = (folder: RawPath) => {
    for (const name of readdirSync(diskPath(location, folder), "buffer")) {
      const path = `${folder}/${Buffer.from(name).toString("latin1")}`;
      if (path.endsWith("/.git")) {
        const message =
          `This would delete the repository in ${showPath(location, folder)}, which ` +
          "no snapshot can keep, so nothing changed. Ask the user to move it away.";
        throw new GitError("E_GIT_SUBMODULE", message);
      }
      const stats = statPath(location, path);
      if (stats?.isDirectory()) keepFolder(path);
      else if (stats) keep(path, stats);
    }
  };
  const visit = (path: RawPath, becomes: "file" | "folder" | "nothing") => {
    for (const parent of parentsOf(path)) {
      if (folders.has(parent)) continue;
      const stats = statPath(location, parent);
      if (stats && !stats.isDirectory() && becomes !== "nothing") keep(parent, stats);
      if (!stats?.isDirectory()) return;
      folders.add(parent);
    }
    const stats = statPath(location, path);
    if (stats?.isDirectory() && becomes === "file") keepFolder(path);
    else if (stats) keep(path, stats);
  };
  for (const path of written) visit(path, "file");
  for (const path of touched.folders ?? []) visit(path, "folder");
  for (const path of removed) visit(path, "nothing");
  return { files, absent: [...written, ...removed].filter((path) => !files.has(path)) };
}

/** Captured files, for the folder `files/` of a snapshot. */
export function snapshotFiles({ location }: Call, { files }: Capture): SnapshotFile[] {
  return [...files].map(([path, stats]) => ({
    path: `files/${path}`,
    mode: stats.isSymbolicLink() ? "120000" : stats.mode & 0o100 ? "100755" : "100644",
    read() {
      const at = diskPath(location, path);
      try {
        return stats.isSymbolicLink() ? readlinkSync(at, "buffer") : readFileSync(at);
      } catch (cause) {
        const message = `${showPath(location, path)} cannot be read, so it cannot be kept for an ` +
          "undo, and nothing changed. Make it readable or move it away.";
        throw new GitError("E_GIT_PATH", message, { cause });
      }
    },
  }));
}

/**
 * Writes a folder of a snapshot into `destination`, and removes the files `remove` there.
 *
 * Git does the writing, so that it stays inside any sandbox. It works from a scratch repository,
 * because only a repository's own `info/attributes` can overrule every `.gitattributes`.
 */
export async function restoreTree(
  call: Call,
  folder: string,
  destination: string,
  remove: readonly RawPath[] = [],
): Promise<void> {
  const tree = await findObject(call, folder);
  if (tree === null && remove.length === 0) return;
  const { gitDir, commonDir, objectFormat } = call.location;
  const scratch = join(gitDir, `handtools-${randomUUID()}`);
  const options = {
    config: ["core.fsmonitor=false", "core.sparseCheckout=false"],
    env: {
      GIT_DIR: scratch,
      GIT_WORK_TREE: destination,
      GIT_OBJECT_DIRECTORY: join(commonDir, "objects"),
    },
  };
  try {
    await call.run(["init", "--bare", "--template=", `--object-format=${objectFormat}`, scratch]);
    await mkdir(join(scratch, "info"), { recursive: true });
    const attributes = "* -text -eol -filter -ident -working-tree-encoding\n";
    await writeFile(join(scratch, "info", "attributes"), attributes, { flag: "wx" });
    // Git removes what its index has and the tree lacks. Any hash will do for those entries.
    const [empty] = await call.lines(["hash-object", "-t", "tree", "--stdin"]);
    const input = joinRecords(remove.map((path) => `100644 ${empty} 0\t${path}`));
    await call.run(["update-index", "-z", "--index-info"], { ...options, input });
    const args = ["read-tree", "--reset", "-u", "--no-recurse-submodules", tree ?? empty!];
    await call.run(args, options);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** Takes from restored files the permissions that they did not have. It never grants one. */
export function restrict(call: Call, permissions: readonly [RawPath, number][]): void {
  const allowed = new Map(permissions.filter(([path]) => !path.split(/[\\/]/).includes("..")));
  // A capture follows no link, so this stays in the working tree.
  for (const [path, stats] of capture(call, { written: [], removed: [...allowed.keys()] }).files) {
    if (stats.isFile()) chmodSync(diskPath(call.location, path), stats.mode & allowed.get(path)!);
  }
}
