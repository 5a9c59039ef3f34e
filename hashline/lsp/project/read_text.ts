/** Reads source files for a server. Texts have no byte-order mark. */
import { readFile } from "node:fs/promises";

/** Files read at once, to stay clear of the limit on open files. */
const BATCH = 64;

/** A file's text, or `undefined` if it is missing or not UTF-8. */
export async function readText(path: string): Promise<string | undefined> {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(await readFile(path));
  } catch {
    return undefined;
  }
}

/**
 * Each file's text as a server would read it, or `undefined` if it is missing or binary. Bytes that
 * are not UTF-8 become U+FFFD: such a file cannot be edited, but the names that it uses must count.
 */
export async function readLeniently(
  paths: readonly string[],
): Promise<Map<string, string | undefined>> {
  const texts = new Map<string, string | undefined>();
  for (let start = 0; start < paths.length; start += BATCH) {
    const batch = paths.slice(start, start + BATCH);
    const read = await Promise.all(batch.map(readOne));
    batch.forEach((path, index) => texts.set(path, read[index]));
  }
  return texts;
}

async function readOne(path: string): Promise<string | undefined> {
  const text = await readText(path);
  if (text !== undefined) return text;
  const bytes = await readFile(path).catch(() => undefined);
  return bytes && !bytes.includes(0) ? new TextDecoder().decode(bytes) : undefined;
}
