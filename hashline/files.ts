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

/** What is at a path, where a symbolic link counts as itself. */
export interface PathInfo extends FileInfo {
  /** The permission bits, if they are known. */
  mode?: number;
  /** For a symbolic link, where it points. Its `type` is `other`. */
  link?: string;
}

/**
 * How a workspace reaches files.
 *
 * The first five methods serve to read, edit and create UTF-8 files. A change that needs one of the
 * others is refused where that is missing. Every change is guarded: if the file is not at `version`,
 * nothing happens and the answer is `undefined` or `false`.
 */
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
  /** Like `stat`, where the path's last name may be a symbolic link. It gives the same versions. */
  inspect?(file: FileTarget): Promise<PathInfo | undefined>;
  /** Like `write`, for any bytes. `mode` gives the permission bits of a new file. */
  writeBytes?(
    file: FileTarget,
    bytes: Uint8Array,
    version: string | undefined,
    mode?: number,
  ): Promise<string | undefined>;
  /** Creates a symbolic link, with its folders, at a free path. Gives its version. */
  link?(file: FileTarget, destination: string): Promise<string | undefined>;
  /**
   * Moves a file or link, with its bytes and mode, to a free path or to another spelling of its own.
   * It creates folders, and gives the version at `to`.
   */
  move?(file: FileTarget, to: FileTarget, version: string): Promise<string | undefined>;
  /** Deletes a file or link. */
  remove?(file: FileTarget, version: string): Promise<boolean>;
  /** Deletes a folder if it is there and empty. */
  removeFolder?(folder: FileTarget): Promise<void>;
}
