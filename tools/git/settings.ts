/**
 * The git tools' settings.
 *
 * @module
 */
import Schema from "@deepseek-ai/schemastery";
import { DEFAULT_LIMITS, type Limits } from "../../git/limits.ts";

/** The git tools' settings. Each change applies to the next call. */
export interface GitSettings extends Limits {
  /** The git program. Empty means the one on PATH, or in Git for Windows' usual folder. */
  gitPath: string;
}

const DAY_MS = 86_400_000;

function limit(key: keyof Limits, min: number, max: number, description: string) {
  return Schema.number().step(1).min(min).max(max).default(DEFAULT_LIMITS[key])
    .description(description);
}

/** Validates the settings and fills in their defaults. */
export const GIT_SETTINGS: Schema<Partial<GitSettings>, GitSettings> = Schema.object({
  logCount: limit("logCount", 1, 1000, "Commits in a log that names no count."),
  maxEntries: limit("maxEntries", 1, 10_000, "Entries in any one list."),
  maxDiffFiles: limit("maxDiffFiles", 1, 10_000, "Files listed by one diff."),
  // With the list of files, a page must fit the largest result that a host passes on.
  maxPatchBytes: limit("maxPatchBytes", 1000, 28_000, "Bytes in one page of a patch."),
  maxSnapshots: limit("maxSnapshots", 2, 10_000, "Snapshots kept of each kind."),
  maxSnapshotBytes: limit("maxSnapshotBytes", 1, 2 ** 31 - 1, "Bytes of files in one snapshot."),
  timeoutMs: limit("timeoutMs", 100, DAY_MS, "Milliseconds for a local operation."),
  commitTimeoutMs: limit("commitTimeoutMs", 100, DAY_MS, "Milliseconds for a commit."),
  networkTimeoutMs: limit("networkTimeoutMs", 100, DAY_MS, "Milliseconds for a push or fetch."),
  gitPath: Schema.string().default("").description("The git program; empty to search for it."),
});
