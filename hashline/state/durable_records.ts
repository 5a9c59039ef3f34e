import { isDiskFull } from "./disk_full.ts";
import { LogRecords } from "./log_records.ts";
import { MemoryRecords, type Records } from "./records.ts";

/**
 * Records in a log that move to memory while its disk is full, and back once there is room.
 *
 * Meanwhile the log is left damaged on purpose. Were it left as it was, the next process would hand
 * out anchors again that this one has given to other lines. As it is, that process resets them.
 */
export class DurableRecords implements Records {
  readonly #log: LogRecords;
  readonly #onFull: () => void;
  #memory: MemoryRecords | undefined;

  /** @param onFull Told each time that the records move to memory. */
  constructor(directory: string, onFull: () => void) {
    this.#log = new LogRecords(directory);
    this.#onFull = onFull;
  }

  get #current(): Records {
    return this.#memory ?? this.#log;
  }

  get bytes(): number {
    return this.#current.bytes;
  }

  async exclusive<T>(work: (lost: boolean) => Promise<T>): Promise<T> {
    let entered = false;
    try {
      return await this.#log.exclusive((lost) => {
        entered = true;
        return work(this.#memory ? this.#leaveMemory(this.#memory) : lost);
      });
    } catch (error) {
      if (entered || !isDiskFull(error)) throw error;
    }
    // There is no room even for an empty log, in place of a missing or damaged one.
    if (this.#memory) return await work(false);
    this.#enterMemory(new Map());
    return await work(this.#log.hasExisted);
  }

  get(key: string): string | undefined {
    return this.#current.get(key);
  }

  commit(changes: ReadonlyMap<string, string | undefined>): void {
    try {
      this.#current.commit(changes);
    } catch (error) {
      if (!isDiskFull(error)) throw error;
      this.#enterMemory(contentsOf(this.#log)).commit(changes);
    }
  }

  clear(): void {
    try {
      this.#current.clear();
    } catch (error) {
      if (!isDiskFull(error)) throw error;
      this.#enterMemory(new Map());
    }
  }

  keys(): Iterable<string> {
    return this.#current.keys();
  }

  sync(): Promise<void> {
    return this.#current.sync();
  }

  #enterMemory(contents: ReadonlyMap<string, string | undefined>): MemoryRecords {
    this.#log.invalidate();
    this.#memory = new MemoryRecords();
    this.#memory.commit(contents);
    this.#onFull();
    return this.#memory;
  }

  /**
   * Moves the records back to the log, if they fit.
   *
   * @returns Whether they are lost, as another process has begun the log anew.
   */
  #leaveMemory(memory: MemoryRecords): boolean {
    const isTaken = this.#log.bytes > 0;
    try {
      if (!isTaken) this.#log.commit(contentsOf(memory));
      this.#memory = undefined;
    } catch (error) {
      this.#log.invalidate();
      if (!isDiskFull(error)) throw error;
    }
    return isTaken;
  }
}

function contentsOf(records: Records): Map<string, string | undefined> {
  return new Map([...records.keys()].map((key) => [key, records.get(key)]));
}
