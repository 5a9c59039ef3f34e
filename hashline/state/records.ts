/** A durable map of strings. Values are JSON; neither they nor keys hold a raw line break. */
export interface Records {
  /** Runs `work` with nobody else in the records. `work` is told if they were lost since. */
  exclusive<T>(work: (lost: boolean) => Promise<T>): Promise<T>;
  /** @throws {DamagedRecords} If the stored value is not what was written. */
  get(key: string): string | undefined;
  /** Applies all the changes or none; `undefined` deletes. */
  commit(changes: ReadonlyMap<string, string | undefined>): void;
  /** Deletes everything. */
  clear(): void;
  /** The keys, least recently written first. */
  keys(): Iterable<string>;
  /** Resolves once what is committed would survive a power cut. */
  sync(): Promise<void>;
  /** The size of the live records. */
  readonly bytes: number;
}

/** Stored bytes are not the ones that were written. */
export class DamagedRecords extends Error {}

/** Records that last as long as the process. */
export class MemoryRecords implements Records {
  readonly #values = new Map<string, string>();
  bytes = 0;

  exclusive<T>(work: (lost: boolean) => Promise<T>): Promise<T> {
    return work(false);
  }

  get(key: string): string | undefined {
    return this.#values.get(key);
  }

  commit(changes: ReadonlyMap<string, string | undefined>): void {
    for (const [key, value] of changes) {
      this.bytes += (value?.length ?? 0) - (this.#values.get(key)?.length ?? 0);
      this.#values.delete(key);
      if (value !== undefined) this.#values.set(key, value);
    }
  }

  clear(): void {
    this.#values.clear();
    this.bytes = 0;
  }

  keys(): Iterable<string> {
    return this.#values.keys();
  }

  sync(): Promise<void> {
    return Promise.resolve();
  }
}
