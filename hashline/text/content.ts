import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { Lines } from "./lines.ts";

/** The byte-order mark, as a character. */
export const BOM = "\uFEFF";

/** How a text that is not UTF-8 lies on disk. */
export interface Stored {
  /** Such as `gbk` or `utf-16le`. */
  encoding: string;
  /** The whole file. */
  bytes: Uint8Array;
}

/** What a text file holds. Immutable. */
export class Content {
  /** The lines, without a byte-order mark. */
  readonly lines: Lines;
  /** Whether a byte-order mark precedes them. */
  readonly bom: boolean;
  #stored: Stored | undefined;
  #hash: string | undefined;
  #byteHash: string | undefined;

  /** Pairs lines with their byte-order mark. `hash`, when known, saves computing it. */
  constructor(lines: Lines, bom: boolean, hash?: string) {
    this.lines = lines;
    this.bom = bom;
    this.#hash = hash;
  }

  /** Takes a file's whole text apart. */
  static of(raw: string, hash?: string): Content {
    const bom = raw.startsWith(BOM);
    return new Content(new Lines(bom ? raw.slice(1) : raw), bom, hash);
  }

  /**
   * Decodes a file's bytes.
   *
   * @throws {TypeError} If they are not UTF-8.
   */
  static decode(bytes: Uint8Array): Content {
    const raw = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
    return Content.of(raw, digest(bytes));
  }

  /** The same text, in another encoding. */
  storedAs(stored: Stored): Content {
    const content = new Content(this.lines, this.bom, this.#hash);
    content.#stored = stored;
    return content;
  }

  /** The encoding and the bytes, unless it is UTF-8. */
  get stored(): Stored | undefined {
    return this.#stored;
  }

  /** The encoding's name. */
  get encoding(): string {
    return this.#stored?.encoding ?? "utf-8";
  }

  /** The file's bytes. */
  get bytes(): Uint8Array {
    return this.#stored?.bytes ?? Buffer.from(this.raw);
  }

  /** The whole text, with its byte-order mark. */
  get raw(): string {
    return this.bom ? BOM + this.lines.text : this.lines.text;
  }

  /** Identifies the bytes. For UTF-8 it equals `hash`. */
  get byteHash(): string {
    return this.#stored ? this.#byteHash ??= digest(this.#stored.bytes) : this.hash;
  }

  /** Identifies the text. */
  get hash(): string {
    return this.#hash ??= digest(this.raw);
  }
}

/** A 128-bit fingerprint, safe as a file name. A string counts as its UTF-8 bytes. */
export function digest(data: string | Uint8Array): string {
  return createHash("sha256").update(data).digest("hex").slice(0, 32);
}
