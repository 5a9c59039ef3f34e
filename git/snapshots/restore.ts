/** Puts back what a reset's snapshot keeps. */
import { randomUUID } from "node:crypto";
import { chmodSync } from "node:fs";
import { chmod, mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { readState } from "../history/in_progress.ts";
import { findObject } from "../history/revisions.ts";
import { NO_MODE } from "../index/changes.ts";
import { pathsOnInput } from "../index/selection.ts";
import { diskPath, joinRecords, type RawPath, statPath } from "../paths.ts";
import type { Call } from "../process/call.ts";
import { isAtLeast } from "../process/program.ts";
import type { RunOptions } from "../process/runner.ts";
import { type Capture, capture } from "./capture.ts";
import { privateFolder } from "./private_copies.ts";
import type { SavedReset } from "./saved_reset.ts";

/**
 * Restores the files, the branch, the index and any merge in progress.
 *
 * @param disk What is now at the paths that a hard reset touched.
 */
export async function restore(
  call: Call,
  saved: SavedReset,
  disk: Capture | undefined,
): Promise<void> {
  const { mode, head, index, unwatched, announced, absent, restricted, applying } = saved.record;
  const { root, gitDir, gitVersion } = call.location;
  if (disk) {
    const remove = absent.filter((path) => disk.files.has(path));
    await restoreTree(call, `${saved.hash}:files`, root, remove);
    await restorePrivateCopies(call, saved);
    restrict(call, restricted);
  }
  if (head.hash === null) await call.run(["update-ref", "-d", "HEAD"]);
  if (head.hash !== null || mode !== "soft") {
    const how = mode === "soft" ? "--soft" : "--mixed";
    const target = head.hash === null ? [] : [head.hash];
    await call.run(["reset", "--quiet", how, "--no-recurse-submodules", ...target, "--"]);
  }
  // Before 2.35 a mixed reset forgets which files a sparse checkout leaves out. Later gits must not
  // be told: they would also delete the ignored files there.
  const forgetful = mode !== "soft" && !isAtLeast(gitVersion, "2.35");
  if (forgetful && readState(call, "info/sparse-checkout") !== null) {
    await call.attempt(["sparse-checkout", "reapply"]);
  }
  if (index.length > 0) {
    // Every path is cleared first, since its stages and a plain entry exclude each other.
    const input = joinRecords([
      ...index.map(({ hash, path }) => `0 ${hash} 0\t${path}`),
      ...index.filter(({ mode }) => mode !== NO_MODE)
        .map(({ mode, hash, stage, path }) => `${mode} ${hash} ${stage}\t${path}`),
    ]);
    await call.run(["update-index", "-z", "--index-info"], { input });
  }
  const present = announced.filter((path) => statPath(call.location, path)?.isFile());
  if (present.length > 0) {
    const { args, input } = pathsOnInput(present);
    await call.run(["add", "--intent-to-add", "--force", ...args], { input });
  }
  await restoreTree(call, `${saved.hash}:state`, gitDir);
  if (applying) await call.run(["update-ref", "--no-deref", ...applying]);
  if (mode !== "soft") await call.attempt(["update-index", "-q", "--unmerged", "--refresh"]);
  // Only now, since a refresh passes over marked files.
  for (const mark of ["skip-worktree", "assume-unchanged"]) {
    const paths = unwatched.flatMap(([path, had]) => had === mark ? path : []);
    if (paths.length === 0) continue;
    await call.run(["update-index", `--${mark}`, "-z", "--stdin"], { input: joinRecords(paths) });
  }
}

/** Writes a folder of a snapshot into `destination`, and removes the files `remove` there. */
async function restoreTree(
  call: Call,
  folder: string,
  destination: string,
  remove: readonly RawPath[] = [],
): Promise<void> {
  const tree = await findObject(call, folder);
  if (tree === null && remove.length === 0) return;
  await withScratchRepository(call, async (run) => {
    const objects = join(call.location.commonDir, "objects");
    const env = { GIT_WORK_TREE: destination, GIT_OBJECT_DIRECTORY: objects };
    // Git removes what its index has and the tree lacks. Any hash will do for those entries.
    const [empty] = await call.lines(["hash-object", "-t", "tree", "--stdin"]);
    const input = joinRecords(remove.map((path) => `100644 ${empty} 0\t${path}`));
    await run(["update-index", "-z", "--index-info"], { env, input });
    await run(["read-tree", "--reset", "-u", "--no-recurse-submodules", tree ?? empty!], { env });
  });
}

/** The copies pass through the scratch repository's own objects, which go with it. */
async function restorePrivateCopies(call: Call, { ref, record }: SavedReset): Promise<void> {
  if (record.privateCopies.length === 0) return;
  await withScratchRepository(call, async (run) => {
    const cwd = privateFolder(call, ref);
    const input = joinRecords(record.privateCopies);
    const add = ["update-index", "--add", "-z", "--stdin"];
    await run(add, { cwd, env: { GIT_WORK_TREE: cwd }, input });
    await run(["checkout-index", "--all", "--force"], {
      env: { GIT_WORK_TREE: call.location.root },
    });
  });
}

/**
 * Gives `work` a way to run git in an empty repository that copies files byte for byte.
 *
 * Git does the writing, so that it stays inside any sandbox. It needs a repository of its own,
 * because only a repository's `info/attributes` can overrule every `.gitattributes`.
 */
async function withScratchRepository(
  call: Call,
  work: (run: (args: string[], options: RunOptions) => Promise<unknown>) => Promise<void>,
): Promise<void> {
  const { gitDir, objectFormat } = call.location;
  const scratch = join(gitDir, `handtools-${randomUUID()}`);
  const config = ["core.fsmonitor=false", "core.sparseCheckout=false"];
  try {
    await call.run(["init", "--bare", "--template=", `--object-format=${objectFormat}`, scratch]);
    await chmod(scratch, 0o700);
    await mkdir(join(scratch, "info"), { recursive: true });
    const attributes = "* -text -eol -filter -ident -working-tree-encoding\n";
    await writeFile(join(scratch, "info", "attributes"), attributes, { flag: "wx" });
    await work((args, options) =>
      call.run(args, { ...options, config, env: { GIT_DIR: scratch, ...options.env } })
    );
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** Takes from restored files the permissions that they did not have. It never grants one. */
function restrict(call: Call, permissions: readonly [RawPath, number][]): void {
  const allowed = new Map(permissions.filter(([path]) => !path.split(/[\\/]/).includes("..")));
  // A capture follows no link, so this stays in the working tree.
  for (const [path, stats] of capture(call, { written: [], removed: [...allowed.keys()] }).files) {
    if (stats.isFile()) chmodSync(diskPath(call.location, path), stats.mode & allowed.get(path)!);
  }
}
