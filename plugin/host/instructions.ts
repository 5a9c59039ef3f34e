/**
 * Has the host load the `AGENTS.md` of each folder in which the agent sees or changes a file.
 *
 * The host does that only after a `read`, `write` or `edit` with a top-level `file_path`, and has no
 * service to ask. So its row for instructions, and no other listener, is told of a `read` for each
 * folder. It then decides what is new to the model, as it does for its own tools.
 *
 * @module
 */
import { existsSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { dirname, join, relative, resolve, sep } from "node:path";
import type { Context } from "@deepseek-ai/cordis";
import { scopeTarget } from "@deepseek-ai/dsh-scope";
import type { Session } from "@deepseek-ai/dsh-session";
import type { ToolExecution } from "@deepseek-ai/dsh-tools";
import { sessionFolder } from "./session.ts";

const HOST_ROW = "agent-instructions";

/** An event reaches only the listeners whose context passes its receiver's filter. */
const INSTRUCTIONS_ONLY = {
  [Symbol.for("cordis.filter")]: (listener: Context) => listener.fiber.name === HOST_ROW,
};

/**
 * Follows which folders the host has been told of.
 *
 * @returns The function to call with a call's files, as real paths.
 */
export function watchFolders(
  ctx: Context,
): (exec: ToolExecution, paths: Iterable<string>, wrote: boolean) => Promise<void> {
  const told = new WeakMap<Session, Set<string>>();
  // Compaction may have hidden instructions, which the host sends again only when told.
  ctx.on("session/event", (session, event) => {
    const { surfaceOp } = event as { surfaceOp?: { op?: string } };
    if (surfaceOp?.op === "replace") told.delete(session);
  });

  return async (exec, paths, wrote) => {
    if (!exec.agent) return;
    // The host knows only the paths under the session's folder as it was named.
    const root = sessionFolder(exec);
    const real = await realpath(root).catch(() => root);
    const named = [...paths].map((path) => resolve(root, relative(real, path)));
    const { session } = exec.agent;
    const known = told.get(session) ?? new Set();
    told.set(session, known);
    const names = instructionNames(ctx);
    for (const folder of foldersAbove(named, root)) {
      // Each telling costs the host some milliseconds, and a search can show a hundred folders.
      if (known.has(folder) && !wrote) continue;
      if (names.length > 0 && !names.some((name) => existsSync(join(folder, name)))) continue;
      known.add(folder);
      const file_path = join(folder, "file");
      const read = { ...exec, name: "read", arguments: { file_path }, token: Symbol() };
      ctx.emit(
        scopeTarget(INSTRUCTIONS_ONLY, exec.agent) as never,
        "tools/result",
        { ...read, parent: undefined } as never,
        { isError: false, value: null, content: [] },
      );
    }
  };
}

/** The folders between `root` and each file, outermost first: `a` and `a/b` for `a/b/c.ts`. */
function foldersAbove(paths: Iterable<string>, root: string): string[] {
  const inside = join(root, sep);
  const folders = new Set<string>();
  for (const path of paths) {
    let folder = dirname(path);
    for (; folder.startsWith(inside) && folder !== inside; folder = dirname(folder)) {
      folders.add(folder);
    }
  }
  return [...folders].sort();
}

/** The names of instruction files, as the host's row is configured. None if it does not say. */
function instructionNames(ctx: Context): string[] {
  const names = [...ctx.registry.values()]
    .filter(({ name }) => name === HOST_ROW)
    .flatMap(({ fibers }) => [...fibers])
    .flatMap(({ config }) => [
      config?.instructionFileCandidates,
      config?.localInstructionFileCandidates,
    ])
    .flat().filter((name) => typeof name === "string");
  return [...new Set(names)];
}
