/**
 * The host's file service, as one call may use it.
 *
 * @module
 */
import type { Context } from "@deepseek-ai/cordis";
import type { FsTarget, FsVersion, FsWriteIntent } from "@deepseek-ai/dsh-fs";
import type { ToolExecution } from "@deepseek-ai/dsh-tools";
import { isReadOnly } from "../../support/is_read_only.ts";
import { lockPaths } from "../../support/lock_paths.ts";
import { messageOf } from "../../support/message_of.ts";
import { toDisplayPath } from "../../hashline/display_path.ts";
import type { Files, FileTarget, Observations } from "../../hashline/mod.ts";
import { CodedError } from "../../support/coded_error.ts";
import { sandboxDenial } from "./escalation.ts";
import { type Policy, sessionFolder } from "./session.ts";

/** The host's ways of saying that a write's guard failed. */
const GUARD_FAILURES = ["FS_STALE_VERSION", "FS_NOT_OBSERVED"];

/**
 * Files under the session's folder and `policy`, and the host's record of which the agent has read.
 * Writes are never cancelled, as a batch must be finished or put back.
 */
export function hostFiles(ctx: Context, exec: ToolExecution, policy: Policy): Files & Observations {
  const cwd = sessionFolder(exec);
  const { fs } = ctx;
  const targets = new Map<string, FsTarget>();

  async function resolve(path: string): Promise<FileTarget> {
    const target = await fs.resolve(path, { cwd }).catch((cause) => {
      throw new CodedError("E_NOT_FOUND", `${messageOf(cause)}. Check the path.`, { cause });
    });
    const canonical = fs.processPath(target);
    targets.set(canonical, target);
    return { path: canonical, displayPath: toDisplayPath(cwd, target.displayPath) };
  }

  async function targetOf({ path }: FileTarget): Promise<FsTarget> {
    if (!targets.has(path)) targets.set(path, await fs.resolve(path, { cwd }));
    return targets.get(path)!;
  }

  return {
    resolve,
    async stat(file) {
      const info = await fs.stat(await targetOf(file));
      return info && { type: info.type, version: info.version, size: info.size ?? 0 };
    },
    read: async (file, maxBytes) => fs.readBytes(await targetOf(file), undefined, maxBytes),
    async *stream(file) {
      try {
        yield* await fs.streamText(await targetOf(file), exec.signal);
      } catch (cause) {
        if ((cause as { code?: unknown }).code !== "FS_NOT_TEXT") throw cause;
        throw new TypeError(messageOf(cause), { cause });
      }
    },
    async write(file, text, version) {
      const guard: FsWriteIntent = version === undefined
        ? { kind: "createIfAbsent" }
        : { kind: "replaceIfVersion", version: version as FsVersion };
      try {
        return (await fs.writeText(await targetOf(file), text, guard, undefined, policy))
          .version;
      } catch (error) {
        const code = String((error as { code?: unknown }).code);
        if (GUARD_FAILURES.includes(code)) return undefined;
        throw code === "FS_SANDBOX_DENIED" ? sandboxDenial(policy, file.displayPath, error) : error;
      }
    },
    // The host tells no file's mode, and guards a write only against its own process.
    isReadOnly: (file) => isReadOnly(file.path),
    exclusive: lockPaths,
    async isCurrent(file, version) {
      const target = await targetOf(file);
      const intent = await ctx.waterfall("fs/write-intent", target, exec, () => undefined);
      // No intent means that the profile has switched the read-first rule off.
      return !intent || (intent.kind === "replaceIfVersion" && intent.version === version);
    },
    record(file, version) {
      const target = targets.get(file.path);
      if (!target) return;
      const observation = version === undefined
        ? { kind: "absent" as const }
        : { kind: "present" as const, version: version as FsVersion };
      ctx.emit("fs/observed", target, observation, exec);
    },
  };
}
