import { createHash } from "node:crypto";
import { Lines } from "./lines.ts";

/** The byte-order mark, as a character. */
export const BOM = "\uFEFF";

/** What a text file holds. Immutable. */
export class Content {
  /** The lines, without a byte-order mark. */
  readonly lines: Lines;
  /** Whether a byte-order mark precedes them. */
  readonly bom: boolean;
  #hash: string | undefined;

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

  /** The text as it goes to disk. */
  get raw(): string {
    return this.bom ? BOM + this.lines.text : this.lines.text;
  }

  /** Identifies the bytes. */
  get hash(): string {
    return this.#hash ??= digest(this.raw);
  }
}

/** A 128-bit fingerprint, safe as a file name. A string counts as its UTF-8 bytes. */
export function digest(data: string | Uint8Array): string {
  return createHash("sha256").update(data).digest("hex").slice(0, 32);
}
