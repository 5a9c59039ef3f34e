import { existsSync, readFileSync, rmSync } from "node:fs";
import { appendFile, mkdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Content, digest } from "../text/content.ts";

/**
 * One conversation's copies of text on disk: `texts/HASH`, named by the hash of the file's path, and
 * `paths`, which lists those paths so that any process can tell whether a copy's file is gone.
 */
export class Copies {
  readonly #texts: string;
  readonly #list: string;

  /** @param directory The conversation's folder. */
  constructor(directory: string) {
    this.#texts = join(directory, "texts");
    this.#list = join(directory, "paths");
  }

  /** A file's copy. It may be of any version, or damaged: check its hash. */
  read(path: string): Content | undefined {
    try {
      return Content.decode(readFileSync(this.#copyOf(path)));
    } catch {
      return undefined;
    }
  }

  /** Whether a file has a copy. */
  has(path: string): boolean {
    return existsSync(this.#copyOf(path));
  }

  /** Replaces a file's copy. One that cannot be written whole is removed, to free its room. */
  async write(path: string, content: Content): Promise<void> {
    try {
      await mkdir(this.#texts, { recursive: true, mode: 0o700 });
      await writeFile(this.#copyOf(path), content.raw, { mode: 0o600 });
    } catch {
      await rm(this.#copyOf(path), { force: true }).catch(() => {});
    }
  }

  /** Deletes a file's copy. */
  remove(path: string): void {
    rmSync(this.#copyOf(path), { force: true });
  }

  /** Adds to the paths whose copies go with their files. */
  async list(paths: readonly string[]): Promise<void> {
    const lines = paths.map((path) => `${JSON.stringify(path)}\n`).join("");
    // The first line break ends a line that a crash has cut short.
    if (lines) await appendFile(this.#list, `\n${lines}`, { mode: 0o600 });
  }

  /** The listed paths. */
  async listed(): Promise<Set<string>> {
    const lines = (await readFile(this.#list, "utf8").catch(() => "")).split("\n");
    return new Set(lines.flatMap((line) => {
      try {
        return line ? [JSON.parse(line)] : [];
      } catch {
        return [];
      }
    }));
  }

  #copyOf(path: string): string {
    return join(this.#texts, digest(path));
  }
}

/** Those of the paths at which there is no longer a file. */
export async function findDeleted(paths: Iterable<string>): Promise<string[]> {
  const deleted: string[] = [];
  for (const path of paths) {
    const isGone = await stat(path).then(
      (info) => !info.isFile(),
      ({ code }) => code === "ENOENT" || code === "ENOTDIR",
    );
    if (isGone) deleted.push(path);
  }
  return deleted;
}
