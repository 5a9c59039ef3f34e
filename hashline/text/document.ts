import { isAscii, isUtf8 } from "node:buffer";
import { Refusal } from "../errors.ts";
import type { FileInfo, Files, FileTarget } from "../files.ts";
import { LIMITS } from "../limits.ts";
import { DEFAULT_REMEDIES, type Remedies } from "../remedies.ts";
import { type Content, digest } from "./content.ts";
import { decodeContent, markedEncoding, UTF_8 } from "./encoding.ts";
import type { Lines } from "./lines.ts";

/** As in git, a NUL among this many first bytes makes a file binary. */
export const BINARY_SAMPLE = 8192;

/** One version of a text file. Immutable. */
export class Document implements FileTarget {
  /** Absolute and free of symbolic links. */
  readonly path: string;
  /** As results show it. */
  readonly displayPath: string;
  /** The version that was read; `undefined` for a file that is yet to be created. */
  readonly version: string | undefined;
  /** What the file held. */
  readonly content: Content;

  /** Describes a version of a file. */
  constructor(file: FileTarget, version: string | undefined, content: Content) {
    this.path = file.path;
    this.displayPath = file.displayPath;
    this.version = version;
    this.content = content;
  }

  /** The text, with its line endings and without a byte-order mark. */
  get text(): string {
    return this.content.lines.text;
  }

  /** The text as lines. */
  get lines(): Lines {
    return this.content.lines;
  }
}

/** Throws the refusal that fits, unless `info` describes a regular file. */
export function assertFile(
  file: FileTarget,
  info: FileInfo | undefined,
  remedies: Remedies = DEFAULT_REMEDIES,
): asserts info is FileInfo {
  if (!info) {
    throw new Refusal(
      "E_NOT_FOUND",
      `${file.displayPath} does not exist. Check the path, or create the file with write.`,
    );
  }
  if (info.type !== "file") {
    throw new Refusal(
      "E_NOT_FILE",
      info.type === "directory"
        ? `${file.displayPath} is a folder. ${remedies.listFolder}`
        : `${file.displayPath} is not a regular file. Use the shell for it.`,
    );
  }
}

/** How to read a file that has no byte-order mark. */
export interface Decoding {
  /** A name that `toEncoding` gave. */
  encoding: string;
  /**
   * Whether it holds even for bytes that are valid UTF-8:
   *
   * - `true`: always, as the label was given for this one file.
   * - A hash: for the bytes that were last seen, and for ASCII. Other UTF-8 has been converted since.
   * - Absent: never, as the label was given for many files at once.
   */
  certain?: true | string;
}

/** Why bytes are not text: they hold a NUL, or are not valid in an encoding. */
export type NotText = { binary: true } | { binary: false; encoding: string };

/** The text in a file's bytes. Its byte-order mark decides, then `decoding`, and else it is UTF-8. */
export function decodeFile(bytes: Uint8Array, decoding?: Decoding): Content | NotText {
  const encoding = markedEncoding(bytes) ?? namedEncoding(bytes, decoding);
  const isWide = encoding.startsWith("utf-16");
  if (!isWide && bytes.subarray(0, BINARY_SAMPLE).includes(0)) return { binary: true };
  const content = decodeContent(bytes, encoding);
  if (!content) return { binary: false, encoding };
  const hasNul = isWide && content.lines.text.slice(0, BINARY_SAMPLE).includes("\0");
  return hasNul ? { binary: true } : content;
}

function namedEncoding(bytes: Uint8Array, decoding: Decoding | undefined): string {
  if (!decoding || decoding.encoding === UTF_8) return UTF_8;
  const { encoding, certain } = decoding;
  if (certain === true || certain === digest(bytes)) return encoding;
  // Any ASCII is valid in the other encodings, but in UTF-16 it would mean something else.
  const holds = encoding.startsWith("utf-16") ? bytes.includes(0) : !!certain && isAscii(bytes);
  return holds || !isUtf8(bytes) ? encoding : UTF_8;
}

/** The refusal for a file that is not text. */
export function notText(file: FileTarget, cause: NotText): Refusal {
  const message = cause.binary
    ? `${file.displayPath} is binary. Inspect it in the shell; if it is UTF-16, read it with ` +
      'encoding "utf-16le".'
    : `${file.displayPath} is not valid ${cause.encoding.toUpperCase()}. Read it with its ` +
      'encoding, such as "gbk", "shift_jis" or "windows-1252"; edits then keep that.';
  return new Refusal("E_NOT_TEXT", message);
}

/**
 * Reads a file that `info`, taken just before, describes.
 *
 * @throws {Refusal} If it is too large or not text.
 */
export async function readDocument(
  files: Files,
  file: FileTarget,
  info: FileInfo,
  decoding?: Decoding,
): Promise<Document> {
  if (info.size > LIMITS.fileBytes) throw tooLarge(file);
  const content = decodeFile(await files.read(file, LIMITS.fileBytes), decoding);
  if ("binary" in content) throw notText(file, content);
  if (content.lines.exceeds(LIMITS.fileLines)) throw tooLarge(file);
  return new Document(file, info.version, content);
}

/** The refusal for a file that is, or would become, too large for anchors. */
export function tooLarge(file: FileTarget): Refusal {
  return new Refusal(
    "E_TOO_LARGE",
    `${file.displayPath} passes the limit of ${LIMITS.fileBytes / 2 ** 20} MiB or ` +
      `${LIMITS.fileLines} lines. Change it in the shell.`,
  );
}
