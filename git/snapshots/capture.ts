/** Finds the working-tree files that a reset would overwrite or remove. */
import { Buffer } from "node:buffer";
import { readdirSync, type Stats } from "node:fs";
import { GitError } from "../git_error.ts";
import { diskPath, parentsOf, type RawPath, showPath, statPath } from "../paths.ts";
import type { Call } from "../process/call.ts";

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

/** Looks at the touched paths, and at whatever is in their way. It follows no link. */
export function capture(call: Call, touched: Touched): Capture {
  const { written, removed } = touched;
  const { location } = call;
  const files = new Map<RawPath, Stats>();
  const folders = new Set<RawPath>();
  const keep = (path: RawPath, stats: Stats) => {
    if (stats.isFile() || stats.isSymbolicLink()) files.set(path, stats);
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

/** The captured files that are not links. */
export function regularFiles({ files }: Pick<Capture, "files">): RawPath[] {
  return [...files].filter(([, stats]) => stats.isFile()).map(([path]) => path);
}
