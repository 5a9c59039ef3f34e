/**
 * Aligns a file that a tool has already written.
 *
 * @module
 */
import { Buffer, isUtf8 } from "node:buffer";
import type { Context } from "@deepseek-ai/cordis";
import type { FsTarget, FsVersion } from "@deepseek-ai/dsh-fs";
import type { ToolExecution } from "@deepseek-ai/dsh-tools";
import { fixTables } from "../../fix_tables/mod.ts";
import { sessionPolicy } from "../host/session.ts";
import type { Config } from "./config.ts";
import { type Aligned, FixerError } from "./report.ts";
import { runCommand } from "./run_command.ts";

type Counts = Omit<Aligned, "displayPath">;

/**
 * Aligns one file on disk, and tells the host that the caller knows the result.
 *
 * @param written The version in which the call left the file, if it said.
 * @returns The counts, or `undefined` if the file is left alone: it is gone, too large, or has
 * been written again since, in which case that writer's call aligns it.
 */
export async function fixFile(
  ctx: Context,
  exec: ToolExecution,
  config: Config,
  target: FsTarget,
  written: FsVersion | undefined,
): Promise<Counts | undefined> {
  const info = await ctx.fs.stat(target, exec.signal);
  if (info?.type !== "file" || (info.size ?? 0) > config.maxFileBytes) return undefined;
  if (written !== undefined && written !== info.version) return undefined;

  async function read(maxBytes: number): Promise<string> {
    // The host's text reader drops a byte order mark.
    const bytes = await ctx.fs.readBytes(target, exec.signal, maxBytes);
    if (!isUtf8(bytes)) throw new FixerError("not UTF-8 text");
    return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString();
  }

  /** Keeps the next edit from being refused as stale, but vouches for no file that is unseen. */
  function observe(version: FsVersion): void {
    if (written !== undefined) ctx.emit("fs/observed", target, { kind: "present", version }, exec);
  }

  const before = await read(config.maxFileBytes);
  if (config.command !== "") {
    let after;
    try {
      await runCommand(ctx, exec, config, ctx.fs.processPath(target));
    } finally {
      // Some fixers change the file and then fail, as linters do over what they cannot fix.
      after = await ctx.fs.stat(target);
      if (after) observe(after.version);
    }
    return compareLines(before, await read(after?.size ?? config.maxFileBytes));
  }

  const { text, changedLines, totalLines } = fixTables(before, config);
  if (changedLines > 0) {
    try {
      const guard = { kind: "replaceIfVersion", version: info.version } as const;
      const policy = sessionPolicy(ctx, exec);
      observe((await ctx.fs.writeText(target, text, guard, exec.signal, policy)).version);
    } catch (error) {
      if ((error as { code?: unknown }).code === "FS_STALE_VERSION") return undefined;
      throw error;
    }
  }
  return { changedLines, totalLines };
}

/** Another fixer may add and remove lines, so a line counts as changed if it has no equal left. */
function compareLines(before: string, after: string): Counts {
  const [oldLines, newLines] = [before, after]
    .map((text) => text.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? []);
  const unmatched = new Map<string, number>();
  for (const line of oldLines) unmatched.set(line, (unmatched.get(line) ?? 0) + 1);
  let kept = 0;
  for (const line of newLines) {
    const count = unmatched.get(line) ?? 0;
    if (count > 0) kept++;
    unmatched.set(line, count - 1);
  }
  const totalLines = Math.max(oldLines.length, newLines.length);
  return { changedLines: before === after ? 0 : Math.max(totalLines - kept, 1), totalLines };
}
