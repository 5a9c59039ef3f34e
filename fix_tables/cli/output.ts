import process from "node:process";

const BATCH_LENGTH = 1 << 16;

const CAUSES = new Map([
  ["ENOENT", "No such file or folder. Check the path."],
  ["ENOTDIR", "A part of the path is not a folder. Check the path."],
  ["EACCES", "Permission denied. Check the permissions of the file and its folder."],
  ["EROFS", "The file system is read-only."],
  ["ENOSPC", "The disk is full. The file is unchanged."],
]);

/** Puts a failure in words that do not repeat the path or name a temporary file. */
export function describeFailure(error: unknown): string {
  const { code = "", message } = error as NodeJS.ErrnoException;
  return CAUSES.get(code) ?? message;
}

/** Standard output, written in batches and with back pressure, and standard error. */
export class Output {
  /** Whether output was lost for any reason but a reader that has seen enough, such as `head`. */
  hasFailed = false;
  #pending = "";
  #isClosed = false;

  /** Writes to standard output. */
  async print(data: string | Uint8Array): Promise<void> {
    if (typeof data !== "string") {
      await this.flush();
      return this.#write(data);
    }
    this.#pending += data;
    if (this.#pending.length >= BATCH_LENGTH) await this.flush();
  }

  /** Writes a line to standard error. */
  warn(line: string): void {
    console.error("%s", line);
  }

  /** Writes what `print` has held back. */
  async flush(): Promise<void> {
    const pending = this.#pending;
    this.#pending = "";
    if (pending !== "") await this.#write(pending);
  }

  async #write(data: string | Uint8Array): Promise<void> {
    if (this.#isClosed) return;
    const { stdout } = process;
    try {
      await new Promise<void>((resolve, reject) => {
        // A failed write is also emitted, which would end the process if nothing listened.
        stdout.once("error", reject);
        stdout.write(data, (error) => {
          if (error) return reject(error);
          stdout.off("error", reject);
          resolve();
        });
      });
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      this.#isClosed = true;
      this.hasFailed = code !== "EPIPE";
      if (this.hasFailed) this.warn(`md-fix-tables: Cannot write the output: ${message}`);
    }
  }
}
