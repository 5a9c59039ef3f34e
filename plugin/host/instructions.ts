/**
 * Has the host load the `AGENTS.md` of each folder in which the agent sees or changes a file.
 *
 * The host does that only after a `read`, `write` or `edit` with a top-level `file_path`, and has no
 * service to ask. So its row for instructions, and no other listener, is told of a `read` for each
 * folder. It then decides what is new to the model, as it does for its own tools.
 *
 * @module
 */
import { dirname } from "node:path";
import type { Context } from "@deepseek-ai/cordis";
import { scopeTarget } from "@deepseek-ai/dsh-scope";
import type { Session } from "@deepseek-ai/dsh-session";
import type { ToolExecution } from "@deepseek-ai/dsh-tools";

/** An event reaches only the listeners whose context passes its receiver's filter. */
const INSTRUCTIONS_ONLY = {
  [Symbol.for("cordis.filter")]: (listener: Context) =>
    listener.fiber.name === "agent-instructions",
};

/**
 * Follows which folders the host has been told of.
 *
 * @returns The function to call with a call's files, as absolute paths under the session's folder.
 */
export function watchFolders(
  ctx: Context,
): (exec: ToolExecution, paths: Iterable<string>, wrote: boolean) => void {
  const told = new WeakMap<Session, Set<string>>();
  // Compaction may have hidden instructions, which the host sends again only when told.
  ctx.on("session/event", (session, event) => {
    const { surfaceOp } = event as { surfaceOp?: { op?: string } };
    if (surfaceOp?.op === "replace") told.delete(session);
  });

  return (exec, paths, wrote) => {
    if (!exec.agent) return;
    const { session } = exec.agent;
    const known = told.get(session) ?? new Set();
    told.set(session, known);
    const fileByFolder = new Map([...paths].map((path) => [dirname(path), path]));
    for (const [folder, file_path] of fileByFolder) {
      // The host looks at the disk each time that it is told, which a search should not repeat.
      if (known.has(folder) && !wrote) continue;
      known.add(folder);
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
