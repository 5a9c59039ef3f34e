/** Cuts one page out of a streamed patch, holding no more than that page. */
import { Buffer } from "node:buffer";
import { decodeRaw, type RawPath, unquoteRaw } from "../paths.ts";
import { redact } from "../redact.ts";

const NAMES_A_FILE = /^(diff --git |--- |\+\+\+ |Binary files )/;
const FILE_HEADING = "diff --git ";
const CONFLICT_HEADING = "* Unmerged path ";

/** The lines of a page, from `start` up to `end`, that are one file's hunks. */
export interface PageSection {
  path: RawPath;
  start: number;
  end: number;
}

export interface Page {
  patch: string;
  sections: PageSection[];
  /** The file in whose middle the page starts. */
  continues: RawPath | null;
  next: number | null;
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
  /** The file that the latest line belongs to. */
  #file: { path: RawPath } = { path: "" };
  /** For each line of the page, its file, and whether it is in a hunk. */
  readonly #owners: { file: { path: RawPath }; inHunk: boolean }[] = [];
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
    const startsFile = raw.startsWith(FILE_HEADING) || raw.startsWith(CONFLICT_HEADING);
    const startsHunk = raw.startsWith("@@");
    const isBreak = startsFile || (startsHunk && !this.#inHeader);
    if (startsFile || startsHunk) this.#inHeader = startsFile;
    if (this.#inHeader) this.#readHeader(raw);
    if (startsFile) this.#holdsRemotes = /\/\.(gitmodules|lfsconfig)"?$/.test(raw);
    this.#seen++;
    if (this.#seen <= this.#skip) return;
    let line = this.#inHeader ? this.#relative(decodeRaw(raw)) : decodeRaw(raw);
    if (this.#holdsRemotes) line = redact(line);
    // Bytes that are not UTF-8 grow threefold as text.
    const excess = Math.max(Buffer.byteLength(line) - this.#budget, 0);
    if (excess > 0) line = Buffer.from(line).toString("utf8", 0, this.#budget);
    if (cut + excess > 0) line += ` [line cut: ${cut + excess} more bytes]`;
    if (isBreak && this.#size > this.#budget * 2 / 3) this.#lastBreak = this.#lines.length;
    this.#size += Buffer.byteLength(line) + 1;
    this.#full = this.#size > this.#budget && this.#lines.length > 0;
    if (this.#full) return;
    this.#lines.push(line);
    this.#owners.push({ file: this.#file, inHunk: !this.#inHeader });
  }

  /** Learns from a line before the hunks which file they belong to. */
  #readHeader(raw: string): void {
    if (raw.startsWith(CONFLICT_HEADING)) {
      this.#file = { path: raw.slice(CONFLICT_HEADING.length) };
    } else if (raw.startsWith(FILE_HEADING)) {
      // It is "a/NAME b/NAME", and NAME may hold spaces. A rename is put right by a later line.
      const names = raw.slice(FILE_HEADING.length);
      const path = unquoteRaw(names.slice((names.length + 1) / 2)).slice(`b/${this.#up}`.length);
      this.#file = { path };
    } else {
      const newName = /^(?:rename|copy) to (.*)/s.exec(raw)?.[1];
      if (newName !== undefined) this.#file.path = unquoteRaw(newName);
    }
  }

  /** The sections of the first `count` lines of the page. */
  #sections(count: number): PageSection[] {
    const sections: PageSection[] = [];
    for (const [at, { file, inHunk }] of this.#owners.slice(0, count).entries()) {
      let section = sections.at(-1);
      // A conflict has two headings in a row, which make one section.
      const followsHunks = !inHunk && section !== undefined && section.start < section.end;
      if (section?.path !== file.path || followsHunks) {
        section = { path: file.path, start: at, end: at };
        sections.push(section);
      }
      section.end = at + 1;
      if (!inHunk) section.start = section.end;
    }
    return sections;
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
      sections: this.#sections(lines.length),
      continues: this.#owners[0]?.inHunk ? this.#owners[0].file.path : null,
      next: this.#full ? this.#skip + lines.length : null,
    };
  }
}
