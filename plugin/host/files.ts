/**
 * The host's file service, as one call may use it.
 *
 * Every host can write text. Newer ones can also delete files, move text and write bytes. What a
 * host cannot do, or not without loss, goes to a {@linkcode ConfinedDisk}.
 *
 * @module
 */
import { Buffer, isUtf8 } from "node:buffer";
import type { Context } from "@deepseek-ai/cordis";
import type { FsTarget, FsVersion, FsWriteIntent } from "@deepseek-ai/dsh-fs";
import type { ToolExecution } from "@deepseek-ai/dsh-tools";
import { toDisplayPath } from "../../hashline/display_path.ts";
import type { Files, FileTarget, Observations, PathInfo } from "../../hashline/mod.ts";
import { CodedError } from "../../support/coded_error.ts";
import { differInCase, inspect as inspectLocally } from "../../support/disk/operations.ts";
import { isReadOnly } from "../../support/is_read_only.ts";
import { lockPaths } from "../../support/lock_paths.ts";
import { messageOf } from "../../support/message_of.ts";
import { ConfinedDisk } from "./confined_disk.ts";
import { sandboxDenial } from "./escalation.ts";
import { type Policy, sessionFolder } from "./session.ts";

/** The host's ways of saying that a change's guard failed. */
const GUARD_FAILURES = ["FS_STALE_VERSION", "FS_NOT_OBSERVED"];
/** The host moves a file by writing its text again. Past this size, a rename is much quicker. */
const HOST_MOVE_BYTES = 2 ** 20;

/** The methods that the file service gained after 0.2.2. */
interface LaterMethods {
  writeBytes?(
    target: FsTarget,
    bytes: Uint8Array,
    guard: FsWriteIntent,
    signal: undefined,
    policy: Policy,
  ): Promise<{ version: string }>;
  deleteFile?(
    target: FsTarget,
    guard: { version: string },
    signal: undefined,
    policy: Policy,
  ): Promise<unknown>;
  moveFile?(
    source: FsTarget,
    destination: FsTarget,
    guards: { expectedSource: { version: string }; expectedDestination: FsWriteIntent },
    signal: undefined,
    policy: Policy,
  ): Promise<{ destination: { version: string }; sourceFailure?: { message: string } }>;
}

/** Files and observations, and a question for writers that have no record of their own. */
export interface HostFiles extends Required<Files>, Required<Observations> {
  /** Whether the host would let the agent overwrite this version unseen. */
  isCurrent(file: FileTarget, version: string): Promise<boolean>;
}

/**
 * Files under the session's folder and `policy`, of whose changes the host is told. Changes are never
 * cancelled, as a batch must be finished or put back. All but `write` must run within `exclusive`.
 */
export function hostFiles(ctx: Context, exec: ToolExecution, policy: Policy): HostFiles {
  const cwd = sessionFolder(exec);
  const fs: Context["fs"] & LaterMethods = ctx.fs;
  const disk = new ConfinedDisk(ctx, policy, cwd);
  /** By their own path. The host has no target for a symbolic link itself. */
  const targets = new Map<string, FsTarget>();

  async function resolveTarget(path: string): Promise<FsTarget> {
    const target = await fs.resolve(path, { cwd });
    const own = fs.processPath(target);
    // The host's sandbox resolves a target's name again, and a batch may delete a link on the way.
    if (path === own || !targets.has(own)) targets.set(own, target);
    return target;
  }

  async function targetOf({ path }: FileTarget): Promise<FsTarget> {
    return targets.get(path) ?? await resolveTarget(path);
  }

  /** Gives `undefined` for a failed guard, and a denial that says how to escalate. */
  async function guarded<T>(file: FileTarget, change: Promise<T>): Promise<T | undefined> {
    try {
      return await change;
    } catch (error) {
      const code = String((error as { code?: unknown }).code);
      if (GUARD_FAILURES.includes(code)) return undefined;
      throw code === "FS_SANDBOX_DENIED" ? sandboxDenial(policy, file, error) : error;
    }
  }

  /** The host tells neither a file's mode nor where a link points, so those are read here. */
  async function inspect(
    { path }: FileTarget,
  ): Promise<(PathInfo & { local?: string }) | undefined> {
    const local = await inspectLocally(path);
    const info = await fs.lstat(path, { cwd });
    return info && {
      type: info.type === "symlink" ? "other" : info.type,
      version: info.version,
      size: info.size ?? 0,
      mode: local?.mode,
      link: local?.link,
      // The confined process cannot check the host's version, but this one, taken just before it.
      local: local?.version,
    };
  }

  /** The version in which the confined process has left a file, if its guard held. */
  async function versionAfter(file: FileTarget, isDone: boolean): Promise<string | undefined> {
    return isDone ? (await fs.lstat(file.path, { cwd }))?.version ?? "removed" : undefined;
  }

  /** Whether a file survives the host's move, which drops a byte-order mark and unifies endings. */
  async function isPlainText(file: FileTarget, { type, size }: PathInfo): Promise<boolean> {
    if (type !== "file" || size > HOST_MOVE_BYTES) return false;
    const bytes = await fs.readBytes(await targetOf(file), undefined, HOST_MOVE_BYTES);
    return isUtf8(bytes) && bytes[0] !== 0xef && !bytes.includes(0) && !bytes.includes(0x0d);
  }

  const askIntent = (target: FsTarget) =>
    ctx.waterfall("fs/write-intent", target, exec, () => undefined);

  return {
    async resolve(path) {
      const target = await resolveTarget(path).catch((cause) => {
        throw new CodedError("E_NOT_FOUND", `${messageOf(cause)}. Check the path.`, { cause });
      });
      return { path: fs.processPath(target), displayPath: toDisplayPath(cwd, target.displayPath) };
    },
    async stat(file) {
      const info = await fs.stat(await targetOf(file));
      return info && { type: info.type, version: info.version, size: info.size ?? 0 };
    },
    inspect,
    read: async (file, maxBytes) => fs.readBytes(await targetOf(file), undefined, maxBytes),
    async *stream(file) {
      try {
        yield* await fs.streamText(await targetOf(file), exec.signal);
      } catch (cause) {
        if ((cause as { code?: unknown }).code !== "FS_NOT_TEXT") throw cause;
        throw new TypeError(messageOf(cause), { cause });
      }
    },
    isReadOnly: (file) => isReadOnly(file.path),
    // The host guards a change only against its own process.
    exclusive: (paths, work, signal) => lockPaths(paths, work, signal).finally(() => disk.close()),

    async write(file, text, version) {
      const writing = fs.writeText(
        await targetOf(file),
        text,
        toIntent(version),
        undefined,
        policy,
      );
      return (await guarded(file, writing))?.version;
    },
    async writeBytes(file, bytes, version, mode) {
      if (fs.writeBytes && mode === undefined) {
        const target = await targetOf(file);
        const writing = fs.writeBytes(target, bytes, toIntent(version), undefined, policy);
        return (await guarded(file, writing))?.version;
      }
      const info = await inspect(file);
      if (info?.version !== version) return undefined;
      const base64 = Buffer.from(bytes).toString("base64");
      const request = { path: file.path, base64, version: info?.local, mode };
      return versionAfter(file, await disk.send({ operation: "write", ...request }, file));
    },
    link: async (file, destination) =>
      versionAfter(
        file,
        await disk.send({ operation: "link", path: file.path, destination }, file),
      ),
    async move(file, to, version) {
      const info = await inspect(file);
      if (info?.version !== version) return undefined;
      if (!fs.moveFile || differInCase(file.path, to.path) || !await isPlainText(file, info)) {
        const request = { path: file.path, to: to.path, version: info.local! };
        return versionAfter(to, await disk.send({ operation: "move", ...request }, file, to));
      }
      const [source, destination] = [await targetOf(file), await targetOf(to)];
      const guards = { expectedSource: { version }, expectedDestination: toIntent(undefined) };
      const moved = await guarded(to, fs.moveFile(source, destination, guards, undefined, policy));
      if (!moved?.sourceFailure) return moved?.destination.version;
      await fs.deleteFile!(destination, { version: moved.destination.version }, undefined, policy);
      throw new Error(moved.sourceFailure.message);
    },
    async remove(file, version) {
      const info = await inspect(file);
      if (info?.version !== version) return false;
      if (!fs.deleteFile || info.type !== "file") {
        return await disk.send(
          { operation: "remove", path: file.path, version: info.local! },
          file,
        );
      }
      const deleting = fs.deleteFile(await targetOf(file), { version }, undefined, policy);
      return await guarded(file, deleting.then(() => true)) ?? false;
    },
    async removeFolder(folder) {
      await disk.send({ operation: "removeFolder", path: folder.path }, folder);
    },

    // Newer hosts take a file's snapshot on this event. Its answer, the host's guard, is not needed.
    async announce(file) {
      await resolveTarget(file.path).catch(() => {});
      const target = targets.get(file.path);
      if (target) await askIntent(target);
    },
    async isCurrent(file, version) {
      const intent = await askIntent(await targetOf(file));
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

function toIntent(version: string | undefined): FsWriteIntent {
  if (version === undefined) return { kind: "createIfAbsent" };
  return { kind: "replaceIfVersion", version: version as FsVersion };
}
