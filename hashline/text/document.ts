import { Refusal } from "../errors.ts";
import type { FileInfo, Files, FileTarget } from "../files.ts";
import { LIMITS } from "../limits.ts";
import { DEFAULT_REMEDIES, type Remedies } from "../remedies.ts";
import { Content } from "./content.ts";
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

/** The refusal for a file that is not UTF-8 text. */
export function notText(file: FileTarget, binary: boolean): Refusal {
  const kind = binary ? "is binary or UTF-16" : "is not valid UTF-8 (Latin-1 or GBK, perhaps)";
  return new Refusal(
    "E_NOT_TEXT",
    `${file.displayPath} ${kind}. Inspect it in the shell, or convert it to UTF-8 with iconv.`,
  );
}

/**
 * Reads a file that `info`, taken just before, describes.
 *
 * @throws {Refusal} If it is too large or not UTF-8 text.
 */
export async function readDocument(
  files: Files,
  file: FileTarget,
  info: FileInfo,
): Promise<Document> {
  if (info.size > LIMITS.fileBytes) throw tooLarge(file);
  const bytes = await files.read(file, LIMITS.fileBytes);
  if (bytes.subarray(0, BINARY_SAMPLE).includes(0)) throw notText(file, true);
  let content: Content;
  try {
    content = Content.decode(bytes);
  } catch {
    throw notText(file, false);
  }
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
