/** How much an operation may return, keep and take. */
export interface Limits {
  /** Commits in a log that names no `count`. Default 20. */
  logCount: number;
  /** Entries in any one list, except the files of a diff. Default 200. */
  maxEntries: number;
  /** Files listed by one diff. Default 1,000. */
  maxDiffFiles: number;
  /** Bytes in one page of a patch. Default 24,000. */
  maxPatchBytes: number;
  /** Snapshots kept of each kind in each working tree; the oldest go first. Default 100. */
  maxSnapshots: number;
  /** Bytes of files in one snapshot. A reset that needs more is refused. Default 512 MiB. */
  maxSnapshotBytes: number;
  /** Milliseconds for a local operation. Default 60,000. */
  timeoutMs: number;
  /** Milliseconds for a commit, with its hooks. Default 300,000. */
  commitTimeoutMs: number;
  /** Milliseconds for a push, with its hooks, or a fetch. Default 300,000. */
  networkTimeoutMs: number;
}

/** The limits that apply unless others are given. */
export const DEFAULT_LIMITS: Readonly<Limits> = {
  logCount: 20,
  maxEntries: 200,
  maxDiffFiles: 1000,
  maxPatchBytes: 24_000,
  maxSnapshots: 100,
  maxSnapshotBytes: 512 * 1024 * 1024,
  timeoutMs: 60_000,
  commitTimeoutMs: 300_000,
  networkTimeoutMs: 300_000,
};
