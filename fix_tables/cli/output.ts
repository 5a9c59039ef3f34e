import process from "node:process";

const BATCH_LENGTH = 1 << 16;

/** The system's own messages repeat the path, or name a temporary file. */
const CAUSES = new Map([
  ["ENOENT", "No such file or folder. Check the path."],
  ["ENOTDIR", "A part of the path is not a folder. Check the path."],
  ["EACCES", "Permission denied. Check the permissions of the file and its folder."],
  ["EROFS", "The file system is read-only."],
  ["ENOSPC", "The disk is full. Free some space and try again."],
]);

/** Standard output, written in batches and with back pressure, and standard error. */
export class Output {
  /** Whether any failure has been reported. */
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

  /** Reports why a file, a folder or a stream could not be used. */
  fail(name: string, error: unknown): void {
    const { code = "", message } = error as NodeJS.ErrnoException;
    this.hasFailed = true;
    this.warn(`md-fix-tables: ${name}: ${CAUSES.get(code) ?? message}`);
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
      this.#isClosed = true;
      // A reader that has seen enough, such as `head`, is no failure.
      if ((error as NodeJS.ErrnoException).code !== "EPIPE") this.fail("<stdout>", error);
    }
  }
}
