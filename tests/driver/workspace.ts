import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import process from "node:process";

/** File contents by relative path. */
export type Files = Record<string, string | Uint8Array>;

let parent: string | undefined;

/** Makes a temporary folder that holds `files`. It is removed when the process ends. */
export function scratchFolder(files: Files = {}): string {
  if (parent === undefined) {
    const made = parent = realpathSync(mkdtempSync(join(tmpdir(), "dsh-scratch-")));
    const remove = () => rmSync(made, { recursive: true, force: true, maxRetries: 3 });
    // `deno test` ends each file with "unload" alone.
    globalThis.addEventListener?.("unload", remove);
    process.on("exit", remove);
  }
  const folder = mkdtempSync(join(parent, "w"));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}
