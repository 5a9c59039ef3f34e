/** The sizes past which hashline pages, clips or refuses. */
export const LIMITS = {
  /** Bytes of rows in one result, unless the workspace's option `resultBytes` says otherwise. */
  resultBytes: 46_000,
  /** Bytes of rows in a refusal or in the result of a change. It scales with `resultBytes`. */
  briefBytes: 12_000,
  /** Lines on one page of a read. */
  pageLines: 2000,
  /** Places in one read. */
  places: 100,
  /** Matching lines on one page of a search. */
  pageHits: 100,
  /** Characters shown of one line, unless it is read alone. */
  lineCharacters: 2000,
  /** Bytes in a file that gets anchors. Larger files can be read and searched, but not edited. */
  fileBytes: 128 * 2 ** 20,
  /** Lines in such a file, since memory follows lines as much as bytes. */
  fileLines: 2_000_000,
  /** Items in one batch of edits. */
  edits: 1000,
  /** Files in which one item replaces a text. */
  replacedFiles: 5000,
  /** Files of one batch whose stretches and rows are reported. */
  reportedFiles: 100,
  /** Bytes of the files that one batch deletes, all of which are kept for undo. */
  removedBytes: 64 * 2 ** 20,
  /** Batches that one agent can undo. */
  undoLevels: 100,
} as const;
