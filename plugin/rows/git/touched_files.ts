/**
 * The files whose text a git tool has shown or changed.
 *
 * @module
 */
import { realpath } from "node:fs/promises";
import { resolve } from "node:path";
import type { ToolExecution } from "@deepseek-ai/dsh-tools";
import type { Diff, Repository, ResetResult } from "../../../git/mod.ts";

/**
 * The real paths of the files in a patch, or of those that a hard reset or its undoing rewrote, as
 * far as one page lists them. It never fails, because the call has already done its work.
 *
 * @param value The call's result.
 */
export async function touchedFiles(
  { name, signal }: ToolExecution,
  value: object,
  { folder, repository }: { folder: string; repository: Repository },
): Promise<string[]> {
  const paths = name === "git_diff"
    ? (value as Diff).sections.map(({ path }) => path)
    : name === "git_reset"
    ? await rewrittenBy(value as ResetResult, repository, signal)
    : [];
  const real = await realpath(folder).catch(() => folder);
  return paths.map((path) => resolve(real, path));
}

/** A reset names only the files that held uncommitted work. The rest differ from the old HEAD. */
async function rewrittenBy(
  { mode, from, discarded, snapshot }: ResetResult,
  repository: Repository,
  signal: AbortSignal,
): Promise<string[]> {
  if (mode !== "hard" || snapshot === null) return [];
  const diff = from === null
    ? undefined
    : await repository.diff({ format: "name-status", base: from, signal }).catch(() => undefined);
  const changed = diff?.files.items.flatMap(({ path, oldPath }) => [path, oldPath ?? path]) ?? [];
  return [...discarded.items, ...changed];
}
