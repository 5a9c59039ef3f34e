/**
 * Which paths a call may reach. No client sandboxes a server, so this is the only guard.
 *
 * @module
 */
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { CodedError } from "../support/coded_error.ts";
import { isInside } from "../support/is_inside.ts";

/** `.git`, and what Windows takes for it: `.git. `, `.git:stream` and the short name. */
const GIT_NAME = /^(\.git|git~1)[. ]*(:.*)?$/is;
/** Characters that macOS's HFS+ leaves out of a name. */
const INVISIBLE = /[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]/g;

/** Judges real paths: absolute, and free of links unless the link itself is meant. */
export class Boundary {
  readonly #folders: readonly string[];
  readonly #own: readonly string[];

  /**
   * @param folders What the user has given.
   * @param own The server's state and settings, which can name programs. Either may be in a folder.
   */
  constructor(folders: readonly string[], own: readonly string[]) {
    this.#folders = folders;
    this.#own = own.map((path) => path.toLowerCase());
  }

  /** Whether a path is in one of the folders. */
  holds(path: string): boolean {
    return this.#folders.some((folder) => isInside(folder, path));
  }

  /** @param shown The path as the model gave it. Where a link leads is not revealed. */
  assertReadable(path: string, shown: string): void {
    if (this.holds(path)) return;
    throw new CodedError(
      "E_OUTSIDE",
      `${shown} leads outside ${this.#folders.join(" and ")}. ` +
        "Stay inside, or ask the user to add its folder to this server's command.",
    );
  }

  /** Like `assertReadable`, for a path that is to be created, changed or removed. */
  assertWritable(path: string, shown: string): void {
    this.assertReadable(path, shown);
    if (belongsToGit(path)) {
      const message = `${shown} is one of git's own files, which are never written. Use git.`;
      throw new CodedError("E_PROTECTED", message);
    }
    if (this.#own.some((own) => isInside(own, path.toLowerCase()))) {
      const message = `${shown} holds this server's settings or state. Ask the user to change it.`;
      throw new CodedError("E_PROTECTED", message);
    }
  }
}

/** A repository's settings and hooks name programs, which the user's next git command would run. */
function belongsToGit(path: string): boolean {
  if (GIT_NAME.test(basename(path).replace(INVISIBLE, "")) || isGitFolder(path)) return true;
  return dirname(path) !== path && belongsToGit(dirname(path));
}

/** Such a folder can have any name: a bare repository, or the one that a `.git` file points to. */
function isGitFolder(path: string): boolean {
  const has = (name: string) => existsSync(join(path, name));
  return has("HEAD") && (has("commondir") || (has("objects") && has("refs")));
}
