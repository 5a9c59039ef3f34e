import { basename, dirname, extname, join, resolve, sep } from "node:path";
import { moduleWord } from "../project/word_index.ts";

/** Text that may be a path: whatever stands between quotes, brackets and the like. */
const PATH_LIKE = /[^\s"'`()<>=,;:*?#]+/g;
/** A first part that says nothing of where a file is: `.`, `..`, or an alias such as `@` or `$lib`. */
const UNPLACED = /^(\.{0,2}$|[@~$])/;

/**
 * Whether a text holds a path that may mean `file`. For `src/cache/etag/index.ts`, these do:
 * `./etag` in `src/cache`, `dist/cache/etag/index.js` and `@/etag`. `./index` elsewhere does not.
 *
 * @param holder The absolute path of the file that has the text.
 */
export function namesFile(text: string, holder: string, file: string): boolean {
  const word = moduleWord(file);
  const stem = basename(file, extname(file));
  /** Without its ending, and without a last part such as `index`. */
  const shorten = (path: string) => {
    const bare = path.slice(0, path.length - extname(path).length);
    if (basename(path) !== stem && basename(bare) !== stem) return join(path);
    const named = basename(path) === stem ? path : bare;
    return stem.startsWith(word) ? join(named) : dirname(join(named));
  };
  const target = shorten(file);

  for (const [found] of text.matchAll(PATH_LIKE)) {
    if (!found.includes(word) && !found.includes(stem)) continue;
    // A sentence may end after it.
    const written = found.endsWith(".") ? found.slice(0, -1) : found;
    if (!written.includes("/") && written !== basename(file)) continue;
    const short = shorten(written);
    if (resolve(dirname(holder), short) === target) return true;
    const parts = short.split(sep).filter((part) => !UNPLACED.test(part)).slice(-2);
    const isTelling = parts.length === 2 || (parts.length === 1 && !written.startsWith("."));
    if (isTelling && target.endsWith(sep + parts.join(sep))) return true;
  }
  return false;
}
