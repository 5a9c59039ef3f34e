/** Reads source files for a server. Texts have no byte-order mark. */
import { readFile } from "node:fs/promises";

/** Files read at once, to stay clear of the limit on open files. */
const BATCH = 64;

/**
 * Each file's text as a server would read it, or `undefined` if it cannot be read. One that is not
 * UTF-8 is read all the same, as the names that it uses must count.
 */
export async function readLeniently(
  paths: readonly string[],
): Promise<Map<string, string | undefined>> {
  const texts = new Map<string, string | undefined>();
  for (let start = 0; start < paths.length; start += BATCH) {
    const batch = paths.slice(start, start + BATCH);
    const read = await Promise.all(
      batch.map((path) => readFile(path).then(decodeLeniently, () => undefined)),
    );
    batch.forEach((path, index) => texts.set(path, read[index]));
  }
  return texts;
}

/** Decodes UTF-16 if a byte-order mark says so, and otherwise UTF-8 with U+FFFD for bad bytes. */
export function decodeLeniently(bytes: Uint8Array): string {
  const mark = bytes[0] * 0x100 + bytes[1];
  const encoding = mark === 0xfffe ? "utf-16le" : mark === 0xfeff ? "utf-16be" : "utf-8";
  return new TextDecoder(encoding).decode(bytes);
}
