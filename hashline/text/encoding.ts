/**
 * Converts between text and the bytes of files that are not UTF-8.
 *
 * Some encodings have two ways to spell one character: in Shift-JIS, `≒` is `81 E0` or `87 90`. So a
 * changed text is never encoded whole. Lines that stay keep their bytes, and a changed line spells
 * each character as the lines that it replaces did.
 *
 * @module
 */

import { Buffer } from "node:buffer";
import iconv from "iconv-lite";
import { Refusal } from "../errors.ts";
import type { FileTarget } from "../files.ts";
import type { Hunk } from "../results.ts";
import { Content } from "./content.ts";
import { Lines } from "./lines.ts";

/** The encoding of every file that has no other. */
export const UTF_8 = "utf-8";
const UTF_16 = ["utf-16le", "utf-16be"];
/** Windows' code pages, under the names that ripgrep knows too. */
const CODE_PAGES: Record<string, string> = {
  932: "shift_jis",
  936: "gbk",
  949: "euc-kr",
  950: "big5",
};
/** What a decoder gives for bytes that mean nothing in its encoding. */
const REPLACEMENT = "\uFFFD";

/**
 * The name under which an encoding is kept, for a label such as `GBK`, `utf8` or `Shift_JIS`.
 *
 * @throws {Refusal} If the label names no encoding of lines of text.
 */
export function toEncoding(label: string): string {
  const name = String(label).trim().toLowerCase();
  if (/^utf[-_]?8([-_]?(sig|bom))?$/.test(name)) return UTF_8;
  const wide = /^utf[-_]?16[-_]?(le|be)?$/.exec(name);
  if (wide) return `utf-16${wide[1] ?? "le"}`;
  const page = /^(?:cp|ms|windows)?-?(\d+)$/.exec(name)?.[1] ?? "";
  if (CODE_PAGES[page]) return CODE_PAGES[page];
  if (keepsAscii(name)) return name;
  const message = `${JSON.stringify(name.slice(0, 40))} is not an encoding that can be edited. ` +
    "Use a label such as gbk, big5, shift_jis, euc-kr, windows-1252 or utf-16le.";
  throw new Refusal("E_BAD_REQUEST", message);
}

/** The library also knows labels such as `base64` and `utf-32`, whose lines cannot be told by a byte. */
function keepsAscii(encoding: string): boolean {
  try {
    return toBuffer(encode("a\r\n", encoding)).toString() === "a\r\n";
  } catch {
    return false;
  }
}

/** The encoding that a file's byte-order mark declares, if it has one. */
export function markedEncoding([first, second, third]: Uint8Array): string | undefined {
  if (first === 0xff && second === 0xfe) return "utf-16le";
  if (first === 0xfe && second === 0xff) return "utf-16be";
  return first === 0xef && second === 0xbb && third === 0xbf ? UTF_8 : undefined;
}

/** A file's content, or `undefined` if its bytes are not valid in the encoding. */
export function decodeContent(bytes: Uint8Array, encoding: string): Content | undefined {
  if (encoding === UTF_8) {
    try {
      return Content.decode(bytes);
    } catch {
      return undefined;
    }
  }
  const raw = decode(bytes, encoding);
  if (UTF_16.includes(encoding) && (bytes.length % 2 === 1 || !raw.isWellFormed())) {
    return undefined;
  }
  if (raw.includes(REPLACEMENT) && !toBuffer(bytes).equals(encode(raw, encoding))) return undefined;
  return Content.of(raw).storedAs({ encoding, bytes });
}

/** Gives the offset at which a line begins among the bytes of a content that is not UTF-8. */
export function byteStarts({ lines, bom, stored }: Content): (line: number) => number {
  const { encoding, bytes } = stored!;
  if (UTF_16.includes(encoding)) return (line) => 2 * (lines.start(line) + Number(bom));
  // In all other encodings, the byte of a line feed is never a part of another character.
  const byteLines = new Lines(toBuffer(bytes).toString("latin1"));
  const markBytes = bom ? encode("\uFEFF", encoding).length : 0;
  return (line) => line === 1 ? markBytes : byteLines.start(line);
}

/**
 * Stores a new text in the encoding of the content that it replaces, which is not UTF-8.
 *
 * @param hunks Every stretch in which the two texts differ.
 * @throws {Refusal} If the encoding cannot hold the text.
 */
export function encodeChange(
  file: FileTarget,
  before: Content,
  lines: Lines,
  hunks: readonly Hunk[],
): Content {
  const { encoding, bytes } = before.stored!;
  const startOf = byteStarts(before);
  const pieces: Uint8Array[] = [];
  let copiedTo = 0;
  for (const { oldLine, oldCount, newLine, newCount } of hunks) {
    const [start, end] = [startOf(oldLine), startOf(oldLine + oldCount)];
    const text = lines.span(newLine, newCount);
    pieces.push(bytes.subarray(copiedTo, start));
    pieces.push(respell(file, text, bytes.subarray(start, end), encoding));
    copiedTo = end;
  }
  pieces.push(bytes.subarray(copiedTo));
  const after = new Content(lines, before.bom).storedAs({ encoding, bytes: Buffer.concat(pieces) });
  if (decode(after.bytes, encoding) === after.raw) return after;

  const lost = [...new Set(lines.text)].find((each) => !canHold(each, encoding));
  const message = `${file.displayPath} is in ${encoding}, which cannot hold ` +
    `${lost === undefined ? "this text" : describe(lost)}. Nothing was written. ` +
    "Write an escape or another character, or ask the user whether to convert the file.";
  throw new Refusal("E_ENCODING", message);
}

/** Encodes a text so that the characters which `replaced` holds keep their bytes. */
function respell(
  file: FileTarget,
  text: string,
  replaced: Uint8Array,
  encoding: string,
): Uint8Array {
  if (toBuffer(replaced).equals(encode(decode(replaced, encoding), encoding))) {
    return encode(text, encoding);
  }
  const spellings = listSpellings(replaced, encoding);
  const places = new Map<string, number[]>();
  const pieces = [...text].map((character, index) => {
    if (!places.has(character)) places.set(character, []);
    places.get(character)!.push(index);
    return encode(character, encoding);
  });
  for (const [character, indexes] of places) {
    const earlier = spellings.get(character);
    if (!earlier) continue;
    const isUniform = earlier.every((spelling) => spelling.equals(earlier[0]));
    if (!isUniform && earlier.length !== indexes.length) {
      const message = `These lines of ${file.displayPath} spell ${describe(character)} in two ` +
        "ways, and the edit does not say which stays. Nothing was written. Use the shell for it.";
      throw new Refusal("E_ENCODING", message);
    }
    indexes.forEach((index, nth) => pieces[index] = earlier[isUniform ? 0 : nth]);
  }
  return Buffer.concat(pieces);
}

/** The bytes of each occurrence of each character. */
function listSpellings(bytes: Uint8Array, encoding: string): Map<string, Buffer[]> {
  const spellings = new Map<string, Buffer[]>();
  const decoder = iconv.getDecoder(encoding, { stripBOM: false });
  for (let start = 0, end = 1; end <= bytes.length; end++) {
    const character = decoder.write(toBuffer(bytes.subarray(end - 1, end)));
    if (!character) continue;
    if (!spellings.has(character)) spellings.set(character, []);
    spellings.get(character)!.push(toBuffer(bytes.subarray(start, end)));
    start = end;
  }
  return spellings;
}

function canHold(character: string, encoding: string): boolean {
  return decode(encode(character, encoding), encoding) === character;
}

function describe(character: string): string {
  const code = character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, "0");
  return `${JSON.stringify(character)} (U+${code})`;
}

function decode(bytes: Uint8Array, encoding: string): string {
  return iconv.decode(toBuffer(bytes), encoding, { stripBOM: false });
}

function encode(text: string, encoding: string): Uint8Array {
  return iconv.encode(text, encoding, { addBOM: false });
}

/** The same memory as a `Buffer`. */
export function toBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}
