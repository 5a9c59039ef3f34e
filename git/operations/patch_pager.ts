/** Cuts one page out of a streamed patch, holding no more than that page. */
import { Buffer } from "node:buffer";
import { decodeRaw } from "../paths.ts";
import { redact } from "../redact.ts";

const NAMES_A_FILE = /^(diff --git |--- |\+\+\+ |Binary files )/;

export interface Page {
  patch: string;
  /** The file in whose middle the page starts. */
  continues: string | null;
  next: number | null;
}

const ESCAPES: Record<string, string> = {
  a: "\x07",
  b: "\b",
  t: "\t",
  n: "\n",
  v: "\v",
  f: "\f",
  r: "\r",
};

/** The path in a `---` or `+++` line. */
function fileOf(header: string): string | undefined {
  const [, quote, name] = /^(?:---|\+\+\+) ("?)[ab]\/(.*?)\1\t?$/s.exec(header) ?? [];
  if (!quote) return name;
  return name!.replace(
    /\\(\d{3}|.)/g,
    (_, code: string) =>
      code.length === 3 ? String.fromCharCode(parseInt(code, 8)) : ESCAPES[code] ?? code,
  );
}

/**
 * Is fed a whole patch, and keeps the lines from `skip` on that fit a budget of bytes. A full page
 * ends before a hunk or a file if one starts in its last third, and otherwise in mid-hunk.
 */
export class PatchPager {
  readonly #skip: number;
  readonly #budget: number;
  /** The way from the opened folder to the top, such as `../../`. */
  readonly #up: string;
  readonly #prefix: string;
  readonly #lines: string[] = [];
  /** How many lines have come, skipped ones included. */
  #seen = 0;
  #size = 0;
  /** The start of a line whose end has not come yet. */
  #partial = "";
  /** How many bytes of that line were dropped, because it is longer than a page. */
  #cut = 0;
  #inHeader = false;
  #full = false;
  /** Whether the current file lists URLs of remotes, which may hold passwords. */
  #holdsRemotes = false;
  /** The file in whose middle the page starts. */
  #file: string | null = null;
  /** How many lines of the page come before its last hunk or file, if that is in its last third. */
  #lastBreak = 0;

  /** @param prefix The opened folder, to which the paths in headers are made relative. */
  constructor(skip: number, budget: number, prefix: string) {
    this.#skip = skip;
    this.#budget = budget;
    this.#prefix = prefix;
    this.#up = prefix.replace(/[^/]+/g, "..");
  }

  /** The options that make git print paths as this pager expects them. */
  get prefixOptions(): string[] {
    return [`--src-prefix=a/${this.#up}`, `--dst-prefix=b/${this.#up}`];
  }

  /** Takes more of the patch, one character per byte. Returns false once the page is full. */
  push(text: string): boolean {
    for (let start = 0; start < text.length && !this.#full;) {
      const newline = text.indexOf("\n", start);
      const end = newline < 0 ? text.length : newline;
      const kept = Math.min(end - start, this.#budget - this.#partial.length);
      this.#partial += text.slice(start, start + kept);
      this.#cut += end - start - kept;
      if (newline < 0) break;
      this.#take(this.#partial, this.#cut);
      this.#partial = "";
      this.#cut = 0;
      start = end + 1;
    }
    return !this.#full;
  }

  #take(raw: string, cut: number): void {
    const startsFile = raw.startsWith("diff --git ") || raw.startsWith("* Unmerged path ");
    const startsHunk = raw.startsWith("@@");
    const isBreak = startsFile || (startsHunk && !this.#inHeader);
    if (startsFile || startsHunk) this.#inHeader = startsFile;
    if (startsFile) this.#holdsRemotes = /\/\.(gitmodules|lfsconfig)"?$/.test(raw);
    this.#seen++;
    if (this.#seen <= this.#skip) {
      if (startsFile) this.#file = null;
      if (this.#inHeader) this.#file = fileOf(this.#relative(decodeRaw(raw))) ?? this.#file;
      return;
    }
    if (startsFile && this.#lines.length === 0) this.#file = null;
    let line = this.#inHeader ? this.#relative(decodeRaw(raw)) : decodeRaw(raw);
    if (this.#holdsRemotes) line = redact(line);
    // Bytes that are not UTF-8 grow threefold as text.
    const excess = Math.max(Buffer.byteLength(line) - this.#budget, 0);
    if (excess > 0) line = Buffer.from(line).toString("utf8", 0, this.#budget);
    if (cut + excess > 0) line += ` [line cut: ${cut + excess} more bytes]`;
    if (isBreak && this.#size > this.#budget * 2 / 3) this.#lastBreak = this.#lines.length;
    this.#size += Buffer.byteLength(line) + 1;
    this.#full = this.#size > this.#budget && this.#lines.length > 0;
    if (!this.#full) this.#lines.push(line);
  }

  #relative(header: string): string {
    if (this.#prefix === "") return header;
    const line = header.replace(/^(?:rename|copy) (?:from|to) "?/, `$&${this.#up}`);
    const named = line !== header || NAMES_A_FILE.test(line);
    return named ? line.replaceAll(this.#up + this.#prefix, "") : line;
  }

  finish(): Page {
    const lines = this.#full && this.#lastBreak > 0
      ? this.#lines.slice(0, this.#lastBreak)
      : this.#lines;
    return {
      patch: lines.map((line) => `${line}\n`).join(""),
      continues: lines.length > 0 ? this.#file : null,
      next: this.#full ? this.#skip + lines.length : null,
    };
  }
}
