/** A resolved path. The file need not exist. */
export interface FileTarget {
  /** Absolute and free of symbolic links, so that all names of a file give the same one. */
  path: string;
  /** As results show it: relative to the workspace when it is inside. */
  displayPath: string;
}

/** What is at a path. */
export interface FileInfo {
  /** Its kind. */
  type: "file" | "directory" | "other";
  /** Changes whenever the file does. */
  version: string;
  /** Its size in bytes. */
  size: number;
}

/** How a workspace reaches files. */
export interface Files {
  /** Resolves a path against the workspace's folder. */
  resolve(path: string): Promise<FileTarget>;
  /** Describes a file, or gives `undefined` when it is missing. */
  stat(file: FileTarget): Promise<FileInfo | undefined>;
  /** Reads a file whole. May fail once it has more than `maxBytes`. */
  read(file: FileTarget, maxBytes: number): Promise<Uint8Array>;
  /** Reads a file of any size as text, without its byte-order mark. Bad UTF-8 is a `TypeError`. */
  stream(file: FileTarget): AsyncIterable<string>;
  /**
   * Replaces a file atomically if it is still at `version`, or creates it, with its folders, if
   * `version` is `undefined` and it is still missing.
   *
   * @returns The new version, or `undefined` when that guard failed and nothing was written.
   */
  write(file: FileTarget, text: string, version: string | undefined): Promise<string | undefined>;
  /** Whether a file must not be changed. Without this method, none is. */
  isReadOnly?(file: FileTarget): Promise<boolean>;
  /**
   * Runs `work`, in which a batch is checked and written, while no other workspace does so for any
   * of these paths, even in another process. Calls are never nested. `signal` gives up the wait.
   */
  exclusive?<T>(paths: readonly string[], work: () => Promise<T>, signal?: AbortSignal): Promise<T>;
}
