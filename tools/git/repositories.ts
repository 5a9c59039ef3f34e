import type { OpenOptions, Repository } from "../../git/mod.ts";
import { REMEDIES } from "./remedies.ts";

/** How many folders are remembered. Opening one again costs two processes. */
const MAX_OPEN = 64;

/** The repositories that calls have opened. The library is loaded by the first. */
export class Repositories {
  readonly #opened = new Map<string, Repository>();

  /** Opens the repository that an absolute folder is in, with one call's options. */
  async open(folder: string, { signal, ...options }: OpenOptions): Promise<Repository> {
    const key = `${options.gitPath}\0${folder}`;
    const known = this.#opened.get(key);
    if (known && !known.isStale()) return known.with({ ...options, remedies: REMEDIES });
    const { openRepository } = await import("../../git/mod.ts");
    const repository = await openRepository(folder, { ...options, remedies: REMEDIES, signal });
    if (this.#opened.size >= MAX_OPEN) this.#opened.clear();
    this.#opened.set(key, repository);
    return repository;
  }
}
