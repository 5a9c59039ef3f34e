/**
 * Records in one append-only file, with only their places in memory.
 *
 * The file is a header, `hashline FORMAT GENERATION LENGTH`, then one line per record: eight digits
 * of the rest's SHA-256, the key as JSON, a tab, and the value, which is empty for a deletion. A
 * commit appends and then updates the header's length. So bytes past that length are an unfinished
 * commit and are ignored, whereas a shorter file or a bad checksum is damage.
 *
 * The calls are synchronous because they are small: a trip through the thread pool costs more.
 *
 * @module
 */

import { Buffer } from "node:buffer";
import * as fs from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { Refusal } from "../errors.ts";
import { digest } from "../text/content.ts";
import { isDiskFull } from "./disk_full.ts";
import { acquireLock } from "./lock.ts";
import { DamagedRecords, type Records } from "./records.ts";

/**
 * The stored format. Format 1's records are all valid in it, so such a log needs only a new header,
 * which its next commit writes. A release that knows only format 1 then resets the conversation,
 * rather than misread it.
 */
const FORMAT = 2;
const HEADER = /^hashline [12] ([0-9a-f]{8}) (\d{12})\n$/;
const HEADER_BYTES = 33;
const CHECKSUM_BYTES = 8;
/** The log is rewritten once dead records exceed this, and the size of the live ones. */
const SLACK_BYTES = 2 ** 20;

/** Durable records in a folder of their own, which only the owner can enter. */
export class LogRecords implements Records {
  readonly #directory: string;
  readonly #path: string;
  #places = new Map<string, [offset: number, length: number]>();
  #generation = "";
  #length = 0;
  #descriptor = -1;
  bytes = 0;

  constructor(directory: string) {
    this.#directory = directory;
    this.#path = join(directory, "log");
  }

  async exclusive<T>(work: (lost: boolean) => Promise<T>): Promise<T> {
    fs.mkdirSync(this.#directory, { recursive: true, mode: 0o700 });
    const release = await acquireLock(join(this.#directory, "lock"));
    try {
      return await work(!this.#open());
    } finally {
      this.#close();
      release();
    }
  }

  get(key: string): string | undefined {
    const place = this.#places.get(key);
    return place && decode(this.#read(...place))[1];
  }

  commit(changes: ReadonlyMap<string, string | undefined>): void {
    if (changes.size === 0) return;
    const [, generation, length] = this.#readHeader();
    if (generation !== this.#generation || Number(length) !== this.#length) {
      throw new Refusal(
        "E_STATE",
        "Another host took over this conversation. Read the file again.",
      );
    }
    const records = [...changes].map(([key, value]) => encode(key, value));
    const appended = Buffer.concat(records);
    this.#write(appended, this.#length);
    this.#write(Buffer.from(this.#header(this.#length + appended.length)), 0);
    [...changes].forEach(([key, value], index) => this.#note(key, !!value, records[index].length));
    if (this.#length - this.bytes <= Math.max(SLACK_BYTES, this.bytes)) return;
    try {
      this.#rewrite();
    } catch (error) {
      if (!isDiskFull(error)) throw error;
    }
  }

  /** Whether there is a log, intact or not, or this process has seen one. */
  get hasExisted(): boolean {
    return this.#generation !== "" || fs.existsSync(this.#path);
  }

  /** Makes the log read as damaged to whoever opens it next. That needs no room on the disk. */
  invalidate(): void {
    if (fs.existsSync(this.#path)) fs.truncateSync(this.#path);
  }

  clear(): void {
    this.#places.clear();
    this.#rewrite();
  }

  keys(): Iterable<string> {
    return this.#places.keys();
  }

  async sync(): Promise<void> {
    const file = await open(this.#path, "r+");
    await file.datasync().finally(() => file.close());
  }

  /** Opens the log and catches up with other processes. Tells whether it is intact. */
  #open(): boolean {
    try {
      this.#descriptor = fs.openSync(this.#path, "r+");
      const [, generation, length] = this.#readHeader();
      if (!generation || fs.fstatSync(this.#descriptor).size < Number(length)) {
        throw new DamagedRecords();
      }
      if (generation === this.#generation && Number(length) < this.#length) {
        throw new DamagedRecords();
      }
      if (generation !== this.#generation) this.#restart(generation);
      this.#replay(this.#read(this.#length, Number(length) - this.#length));
      return true;
    } catch (error) {
      const missing = (error as NodeJS.ErrnoException).code === "ENOENT";
      if (!missing && !(error instanceof DamagedRecords)) throw error;
      const isNew = missing && this.#generation === "";
      this.clear();
      return isNew;
    }
  }

  #replay(records: Buffer): void {
    for (let start = 0, end; start < records.length; start = end) {
      end = records.indexOf("\n", start) + 1 || records.length;
      const [key, value] = decode(records.subarray(start, end));
      this.#note(key, value !== "", end - start);
    }
  }

  /** Accounts for a record at the end of the log. */
  #note(key: string, isLive: boolean, length: number): void {
    this.bytes -= this.#places.get(key)?.[1] ?? 0;
    this.#places.delete(key);
    if (isLive) {
      this.#places.set(key, [this.#length, length]);
      this.bytes += length;
    }
    this.#length += length;
  }

  #restart(generation: string): void {
    this.#places = new Map();
    this.#generation = generation;
    this.#length = HEADER_BYTES;
    this.bytes = 0;
  }

  /** Replaces the log with its live records. */
  #rewrite(): void {
    const live = Buffer.concat([...this.#places.values()].map((place) => this.#read(...place)));
    const generation = crypto.randomUUID().slice(0, 8);
    const header = Buffer.from(this.#header(HEADER_BYTES + live.length, generation));
    try {
      fs.writeFileSync(`${this.#path}.new`, Buffer.concat([header, live]), { mode: 0o600 });
    } catch (error) {
      fs.rmSync(`${this.#path}.new`, { force: true });
      throw error;
    }
    this.#close();
    fs.renameSync(`${this.#path}.new`, this.#path);
    this.#descriptor = fs.openSync(this.#path, "r+");
    const places = this.#places;
    this.#restart(generation);
    for (const [key, [, length]] of places) this.#note(key, true, length);
  }

  /** The header, its generation and its length; nothing if it is malformed. */
  #readHeader(): string[] {
    return HEADER.exec(this.#read(0, HEADER_BYTES).toString()) ?? [];
  }

  #header(length: number, generation = this.#generation): string {
    return `hashline ${FORMAT} ${generation} ${String(length).padStart(12, "0")}\n`;
  }

  #read(offset: number, length: number): Buffer {
    const buffer = Buffer.alloc(length);
    if (length && fs.readSync(this.#descriptor, buffer, 0, length, offset) < length) {
      throw new DamagedRecords();
    }
    return buffer;
  }

  #write(bytes: Buffer, offset: number): void {
    for (let done = 0; done < bytes.length;) {
      done += fs.writeSync(this.#descriptor, bytes, done, bytes.length - done, offset + done);
    }
  }

  #close(): void {
    if (this.#descriptor >= 0) fs.closeSync(this.#descriptor);
    this.#descriptor = -1;
  }
}

function encode(key: string, value = ""): Buffer {
  const body = `${JSON.stringify(key)}\t${value}\n`;
  return Buffer.from(digest(body).slice(0, CHECKSUM_BYTES) + body);
}

function decode(record: Buffer): [key: string, value: string] {
  const body = record.subarray(CHECKSUM_BYTES);
  if (digest(body).slice(0, CHECKSUM_BYTES) !== record.toString("latin1", 0, CHECKSUM_BYTES)) {
    throw new DamagedRecords();
  }
  const tab = body.indexOf("\t");
  return [
    JSON.parse(body.toString("utf8", 0, tab)),
    body.toString("utf8", tab + 1, body.length - 1),
  ];
}
