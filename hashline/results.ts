/**
 * What the workspace's operations return. Every result is strict JSON, and line numbers start at 1.
 *
 * @module
 */

/** One line as it is shown. */
export interface Row {
  /** The line's identity. Absent in a file that cannot be edited. */
  anchor?: string;
  /** Where the line is now. */
  line: number;
  /** The line without its ending. */
  text: string;
  /** The whole line's length in characters, present when `text` is only a part of it. */
  clipped?: number;
  /** The matched parts of `text`, as UTF-16 offsets with an exclusive end. */
  marks?: [start: number, end: number][];
  /** The last line of the declaration or new text that this row opens; the rest is folded. */
  through?: number;
  /** A remark about the line, such as an error on it. */
  note?: string;
}

/** Rows of one file, in ascending order. */
export interface FileRows {
  /** The path, relative to the workspace when the file is inside it. */
  path: string;
  /** The rows. */
  rows: Row[];
  /** The file's matching lines, where a search only counts them. */
  hits?: number;
  /** Why the rows have no anchors. */
  note?: string;
}

/** A page of a file, one of its declarations, or its outline. */
export interface ReadResult extends FileRows {
  /**
   * What the rows are. `candidates` are the declarations that an ambiguous symbol may mean, `folded`
   * is a large file's first lines and outline, and `parts` is several of these together.
   */
  view: "page" | "outline" | "symbol" | "candidates" | "folded" | "parts" | "folder";
  /** What a folder holds. */
  entries?: FolderEntry[];
  /** The folder that was searched for a symbol, if the place named no file. */
  foundIn?: string;
  /** Lines in the file. */
  totalLines: number;
  /** The `offset` that continues this read, when there is more. */
  nextOffset?: number;
  /** Set when the size limit, not the request, ended the read. */
  capped?: true;
  /** Facts that the reader must know. */
  notices: string[];
}

/** A file in a folder's listing, or a folder whose files are only counted. */
export interface FolderEntry {
  /** Its path from the listed folder. */
  name: string;
  /** For a folder: the files below it. */
  files?: number;
}

/** A read of several places. */
export interface ReadManyResult {
  /** One for each file or folder, in the order of their first mention. */
  files: ReadResult[];
  /** The places that could not be read. */
  failures: { place: string; code: string; message: string }[];
  /** Facts that the reader must know. */
  notices: string[];
}

/** A page of search hits. Rows with `marks` are hits; the others are context. */
export interface GrepResult {
  /** The page, by file in path order. */
  files: FileRows[];
  /** Matching lines in all files. */
  totalHits: number;
  /** Files that hold one. */
  totalFiles: number;
  /** What was passed over before this page, if anything. */
  skip?: number;
  /** The `skip` that gives the next page, when there is one. */
  nextSkip?: number;
  /** Facts that the reader must know. */
  notices: string[];
}

/** A stretch of lines that gave way to another. A count of 0 marks the gap before that line. */
export interface Hunk {
  /** First line before the change. */
  oldLine: number;
  /** Lines removed. */
  oldCount: number;
  /** First line after the change. */
  newLine: number;
  /** Lines added. */
  newCount: number;
  /** In a result, where lines were both removed and added: those removed that moved elsewhere. */
  movedOut?: number;
}

/** A part of a unified diff. */
export interface DiffHunk {
  /** Number of its first line before the change. */
  oldLine: number;
  /** Number of its first line after the change. */
  newLine: number;
  /** Lines without endings, each led by a space, `-` or `+`. */
  lines: string[];
  /** What the text of some of them does not show, by their index. */
  details?: Record<number, LineDetail>;
}

/** Facts about a line of a diff. */
export interface LineDetail {
  /** The whole line's length, if only the part around its first change is given. */
  clipped?: number;
  /** Set if a clipped line also differs after the part that is given. */
  changesOn?: true;
  /** Its ending, where that differs between the two sides. */
  ending?: "LF" | "CRLF" | "none";
}

/** What a change did to one file. `rows` are the new lines, with long runs folded. */
export interface ChangedFile extends FileRows {
  /** Set when the file did not exist before. */
  created?: true;
  /** Set when the file is gone. */
  deleted?: true;
  /** Where the file was, if it has moved to `path`. */
  movedFrom?: string;
  /** Set for a symbolic link, or a file that is not readable as text. It counts as having no lines. */
  opaque?: true;
  /** How many of the added lines were moved or indented, and so kept their anchors. */
  movedLines?: number;
  /** Lines in the file now. */
  totalLines: number;
  /** Lines added, apart from those that were only realigned. */
  added: number;
  /** Lines removed, likewise. */
  removed: number;
  /** Further lines of which only the ending changed. Git counts each as added and as removed. */
  changedEndings?: number;
  /** The first changed stretches: up to 50, and 150 in a batch. */
  hunks: Hunk[];
  /** Changed stretches in all. */
  totalHunks: number;
  /** Lines that the transform rewrote. */
  realigned?: number;
  /** Occurrences that were replaced across a folder. Such a file has no rows. */
  replacements?: number;
  /** The lines among `rows` whose whole text the agent had neither seen nor written. */
  unseenLines?: number[];
  /** The change with context, for people. */
  diff: DiffHunk[];
  /** Set when `diff` stops short of the whole change. */
  diffTruncated?: true;
}

/** A call that was undone or redone, with its size when it was first made. */
export interface ReversedCall {
  /** Its name, such as `edit`. */
  call: string;
  /** Files that it changed, apart from those that needed no change now. */
  files: number;
  /** Lines that it added to them. */
  added: number;
  /** Lines that it removed. */
  removed: number;
}

/** The outcome of an edit, a write or an undo. No files means that nothing needed to change. */
export interface ChangeResult {
  /** The files that changed. */
  files: ChangedFile[];
  /** Lines on which the checks found new errors; each row's `note` is the message. */
  problems: FileRows[];
  /** New errors in all, when there are some. Several may share a row, and some have none. */
  totalProblems?: number;
  /** Set when nothing was written. The rows then have no anchors. */
  dryRun?: true;
  /** For an undo, the calls that were taken back, newest first. */
  undone?: ReversedCall[];
  /** For a redo, the calls that were made again, in order. */
  redone?: ReversedCall[];
  /** Warnings, and facts that the writer must know. */
  notices: string[];
}
