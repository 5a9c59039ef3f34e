/** Divides the size of a result among its parts. */

/** The size of a result, as text, unless the host gives another. */
export const DEFAULT_RESULT_BYTES = 46_000;

/** How much text each part of a result may take, in bytes. */
export interface Budget {
  /** One list among several. A status has the most: four. */
  list: number;
  /** A list that is the whole result: a page of the log, or the branches. */
  page: number;
  /** One page of a patch. */
  patch: number;
  /** The changed files, which a diff lists beside a page of its patch. */
  changedFiles: number;
  /** The untracked files that a diff names. */
  untrackedFiles: number;
  /** The reports of all the remotes in one fetch. */
  fetchReports: number;
  /** What git, a hook or a server printed. This one counts characters, of up to three bytes. */
  excerpt: number;
}

/**
 * The budget of a result of `resultBytes`. Each part keeps the share that it has by default.
 *
 * @param maxPatchBytes The user's limit on a page of a patch, which only a small result lowers.
 */
export function divideResult(resultBytes: number, maxPatchBytes: number): Budget {
  const scaled = (bytes: number) => Math.ceil(bytes * resultBytes / DEFAULT_RESULT_BYTES);
  const isSmall = resultBytes < DEFAULT_RESULT_BYTES;
  return {
    list: scaled(11_000),
    page: scaled(40_000),
    patch: isSmall ? Math.min(maxPatchBytes, scaled(24_000)) : maxPatchBytes,
    changedFiles: scaled(18_000),
    untrackedFiles: scaled(2000),
    fetchReports: scaled(30_000),
    excerpt: scaled(6000),
  };
}
