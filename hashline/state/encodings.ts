import type { Decoding, Document } from "../text/document.ts";
import { markedEncoding } from "../text/encoding.ts";
import type { Transaction } from "./transaction.ts";

/** The record `encodings`: for each path, its encoding and the hash of its bytes when last seen. */
type Remembered = Record<string, [encoding: string, byteHash: string]>;

const KEY = "encodings";
/** Past this, the file that was used longest ago must be read with its encoding again. */
const MAX_FILES = 2000;

/** The encodings that agents have named for files, which the files' own bytes do not declare. */
export class Encodings {
  /** As of the last turn, since files are also opened between turns. */
  #files: Remembered = {};

  /** Takes up what the conversation has stored. Call it at the start of each turn. */
  load(transaction: Transaction): void {
    this.#files = transaction.get<Remembered>(KEY) ?? {};
  }

  /** How to read a file, if it is not plain UTF-8. */
  of(path: string): Decoding | undefined {
    if (!Object.hasOwn(this.#files, path)) return undefined;
    const [encoding, byteHash] = this.#files[path];
    return { encoding, certain: byteHash };
  }

  /** The paths of the files that have one. */
  paths(): string[] {
    return Object.keys(this.#files);
  }

  /** Remembers the encoding of a document that was shown or written. */
  note(transaction: Transaction, { path, content }: Document): void {
    const { stored } = content;
    const isDeclared = !stored || markedEncoding(stored.bytes) !== undefined;
    this.#set(transaction, path, isDeclared ? undefined : [stored.encoding, content.byteHash]);
  }

  /** Follows a file to its new path, or with no such path forgets it. */
  move(transaction: Transaction, path: string, to?: string): void {
    const entry = Object.hasOwn(this.#files, path) ? this.#files[path] : undefined;
    this.#set(transaction, path, undefined);
    if (to !== undefined) this.#set(transaction, to, entry);
  }

  #set(transaction: Transaction, path: string, entry: Remembered[string] | undefined): void {
    if (!entry && !Object.hasOwn(this.#files, path)) return;
    const files = transaction.get<Remembered>(KEY) ?? transaction.set<Remembered>(KEY, {});
    delete files[path];
    if (entry) files[path] = entry;
    for (const oldest of Object.keys(files).slice(0, -MAX_FILES)) delete files[oldest];
    this.#files = files;
  }
}
