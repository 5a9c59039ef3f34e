import { existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import process from "node:process";
import { type IgnoreRule, isIgnored, parseIgnoreFile } from "./gitignore.ts";

const MARKDOWN = /\.(?:md|markdown)$/i;
const NEVER_SEARCHED = new Set([".git", "node_modules"]);
const IGNORE_CASE = process.platform === "darwin" || process.platform === "win32";

/**
 * Lists the Markdown files under a folder, by name, leaving out what git would ignore.
 * Symbolic links are not followed, so the search never leaves the folder.
 *
 * @param onError Told of each folder that cannot be searched; the search goes on.
 */
export function* findMarkdownFiles(
  folder: string,
  onError: (path: string, error: unknown) => void,
): Generator<string> {
  function* search(shown: string, real: string, outer: IgnoreRule[]): Generator<string> {
    let entries, rules;
    try {
      entries = readdirSync(real, { withFileTypes: true });
      const names = new Set(entries.map((entry) => entry.name));
      rules = addRules(outer, real, (name) => names.has(name));
    } catch (error) {
      return onError(shown, error);
    }
    // Joining a name would tidy the folder's path again for each file.
    const prefix = join(shown, "x").slice(0, -1);
    for (const entry of entries.sort((a, b) => a.name < b.name ? -1 : 1)) {
      const path = real + entry.name;
      if (entry.isDirectory()) {
        if (NEVER_SEARCHED.has(entry.name) || isIgnored(rules, path, true)) continue;
        yield* search(prefix + entry.name, `${path}/`, rules);
      } else if (entry.isFile() && MARKDOWN.test(entry.name) && !isIgnored(rules, path, false)) {
        yield prefix + entry.name;
      }
    }
  }

  const real = realpathSync(folder);
  let rules: IgnoreRule[] = [];
  for (const parent of governingParents(real)) {
    rules = addRules(rules, asBase(parent), (name) => existsSync(join(parent, name)));
  }
  yield* search(folder, asBase(real), rules);
}

/**
 * The folders above `folder` whose ignore files apply to it, outermost first: those in its
 * repository or, if it is in none, those from the current folder down.
 */
function governingParents(folder: string): string[] {
  const parents: string[] = [];
  for (let path = folder; !existsSync(join(path, ".git")); path = dirname(path)) {
    if (dirname(path) === path) {
      const current = parents.indexOf(realpathSync("."));
      return current < 0 ? [] : parents.slice(current);
    }
    parents.unshift(dirname(path));
  }
  return parents;
}

/** Adds a folder's own rules to those from above it. A repository's root starts afresh. */
function addRules(outer: IgnoreRule[], base: string, has: (name: string) => boolean): IgnoreRule[] {
  const read = (name: string) =>
    existsSync(base + name)
      ? parseIgnoreFile(readFileSync(base + name, "utf8"), base, IGNORE_CASE)
      : [];
  const inherited = has(".git") ? read(".git/info/exclude") : outer;
  return has(".gitignore") ? [...inherited, ...read(".gitignore")] : inherited;
}

function asBase(folder: string): string {
  return join(folder, sep).replaceAll(sep, "/");
}
