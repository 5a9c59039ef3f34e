/**
 * Holds the libraries' three ways to the disk within a boundary: files, searches and repositories.
 *
 * @module
 */
import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Repository } from "../git/mod.ts";
import type { Files, FileTarget, Observations } from "../hashline/mod.ts";
import { CodedError } from "../support/coded_error.ts";
import { type Spawn, spawnLocal } from "../support/spawn.ts";
import type { Boundary } from "./boundary.ts";

/** Files that also refuse a batch before its first write. */
export type ConfinedFiles = Required<Files> & Observations;

/**
 * Confines `local`. Every method checks its path anew, because an earlier change of the same batch,
 * or another program, may have put a link in its way. Each is listed, so that a method which is
 * added to `Files` does not compile until it is confined too.
 */
export function confineFiles(local: Required<Files>, boundary: Boundary): ConfinedFiles {
  /** Where a path leads. */
  const destinationOf = async (path: string) => (await local.resolve(path)).path;
  /** Where its last name is, even if that is a link. */
  const placeOf = async (path: string) => join(await destinationOf(dirname(path)), basename(path));

  async function resolveInside(path: string, shown: string): Promise<FileTarget> {
    const target = await local.resolve(path).catch(async (error) => {
      // The system's complaint would tell what is outside.
      if (dirname(path) !== path) await resolveInside(dirname(path), shown);
      throw error;
    });
    boundary.assertReadable(target.path, shown);
    return target;
  }

  async function forReading(file: FileTarget): Promise<FileTarget> {
    await resolveInside(file.path, file.displayPath);
    return file;
  }

  async function forInspecting(file: FileTarget): Promise<FileTarget> {
    boundary.assertReadable(await placeOf(file.path), file.displayPath);
    return file;
  }

  async function forRenaming(file: FileTarget): Promise<FileTarget> {
    boundary.assertWritable(await placeOf(file.path), file.displayPath);
    return file;
  }

  async function forWriting(file: FileTarget): Promise<FileTarget> {
    boundary.assertWritable(await destinationOf(file.path), file.displayPath);
    return await forRenaming(file);
  }

  return {
    resolve: (path) => resolveInside(path, path),
    stat: async (file) => local.stat(await forInspecting(file)),
    inspect: async (file) => local.inspect(await forInspecting(file)),
    isReadOnly: async (file) => local.isReadOnly(await forInspecting(file)),
    read: async (file, maxBytes) => local.read(await forReading(file), maxBytes),
    async *stream(file) {
      yield* local.stream(await forReading(file));
    },
    write: async (file, ...rest) => local.write(await forWriting(file), ...rest),
    writeBytes: async (file, ...rest) => local.writeBytes(await forWriting(file), ...rest),
    link: async (file, destination) => local.link(await forRenaming(file), destination),
    move: async (file, to, version) =>
      local.move(await forRenaming(file), await forRenaming(to), version),
    remove: async (file, version) => local.remove(await forRenaming(file), version),
    removeFolder: async (folder) => local.removeFolder(await forRenaming(folder)),
    exclusive: local.exclusive,
    announce: async (file) => void await forRenaming(file),
    record() {},
  };
}

/**
 * Starts the programs of a search, if their folder and the paths after `--` are inside. ripgrep
 * follows no link but one that it is given.
 */
export function confineSearches(boundary: Boundary): Spawn {
  return (request) => {
    const { argv, cwd } = request;
    const named = argv.includes("--") ? argv.slice(argv.indexOf("--") + 1) : [];
    for (const path of [cwd, ...named]) {
      const absolute = resolve(cwd, path);
      if (existsSync(absolute)) boundary.assertReadable(realpathSync.native(absolute), path);
    }
    return spawnLocal(request);
  };
}

/** Lets a repository through if it is inside as a whole: a diff reads, and a reset writes, all of it. */
export function confineRepository(repository: Repository, boundary: Boundary): Repository {
  const outside = [repository.root, ...repository.gitFolders]
    .find((folder) => !boundary.holds(realpathSync.native(folder)));
  if (outside === undefined) return repository;
  throw new CodedError(
    "E_OUTSIDE",
    `The repository ${repository.root} reaches outside this server's folders, to ${outside}. ` +
      "Ask the user to add that to this server's command.",
  );
}
