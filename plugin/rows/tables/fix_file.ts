/**
 * Aligns a file that a tool has already written.
 *
 * @module
 */
import { Buffer, isUtf8 } from "node:buffer";
import type { Context } from "@deepseek-ai/cordis";
import type { ToolExecution } from "@deepseek-ai/dsh-tools";
import { alignRevision, needsCommand } from "../../../tools/tables/align.ts";
import type { HostFiles } from "../../host/files.ts";
import type { TablesSettings } from "../../../tools/tables/settings.ts";
import { type Counts, FixerError } from "../../../tools/tables/report.ts";
import { compareLines, runCommand } from "../../../tools/tables/command.ts";
import { sessionFolder, sessionPolicy } from "../../host/session.ts";
import { confinedSpawn } from "../../host/spawn.ts";

/** One file of one call. */
export interface Job {
  ctx: Context;
  exec: ToolExecution;
  config: TablesSettings;
  files: HostFiles;
  file: Awaited<ReturnType<Job["files"]["resolve"]>>;
  /** The version in which the call left the file, if it said. */
  written: string | undefined;
  /** Its text before the call; absent if it is new. */
  before: string | undefined;
}

/**
 * Aligns one file on disk, and tells the host that the caller knows the result.
 *
 * @returns The counts, or `undefined` if the file is left alone: it is gone, too large, out of
 * `scope`, or has been written again since, in which case that writer's call aligns it.
 */
export async function fixFile(job: Job): Promise<Counts | undefined> {
  const { ctx, exec, config, files, file, written, before } = job;
  const info = await files.stat(file);
  if (info?.type !== "file" || info.size > config.maxFileBytes) return undefined;
  if (written !== undefined && written !== info.version) return undefined;
  // Recording a version keeps the next edit from being refused, so it must not vouch for a file
  // that the agent had not seen.
  const isKnown = await files.isCurrent(file, info.version);
  const text = decode(await files.read(file, config.maxFileBytes));

  if (config.command !== "") {
    if (!needsCommand({ text, before }, config)) return undefined;
    let after;
    try {
      const spawn = confinedSpawn(ctx, sessionPolicy(ctx, exec));
      const host = { folder: sessionFolder(exec), spawn, signal: exec.signal };
      await runCommand(host, config, file.path);
    } finally {
      // Some fixers change the file and then fail, as linters do over what they cannot fix.
      after = await files.stat(file);
      if (isKnown) files.record(file, after?.version);
    }
    return compareLines(text, decode(await files.read(file, after?.size || 1)));
  }

  const aligned = alignRevision({ text, before }, config);
  if (aligned && aligned.changedLines > 0) {
    const version = await files.exclusive(
      [file.path],
      () => files.write(file, aligned.text, info.version),
    );
    if (version === undefined) return undefined;
    if (isKnown) files.record(file, version);
  }
  return aligned;
}

/** Unlike the host's text reader, this keeps a byte order mark. */
function decode(bytes: Uint8Array): string {
  if (!isUtf8(bytes)) throw new FixerError("not UTF-8 text");
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString();
}
