/**
 * The glob that narrows a search. It only ever narrows: ripgrep's own `--glob` would also bring
 * back what the ignore rules leave out, so that `*` reached `node_modules`.
 *
 * @module
 */
import { existsSync } from "node:fs";
import { isAbsolute, resolve, sep } from "node:path";
import { toDisplayPath } from "../display_path.ts";
import { listWithRipgrep, type Searcher } from "./ripgrep.ts";

/** Globs, in the two parts that apply them. */
export interface Include {
  /** ripgrep's arguments for as much of them as a file's name decides. */
  args: string[];
  /** The globs, if one also speaks of folders. Then {@linkcode findIncluded} decides. */
  pathGlobs?: string[];
}

/** Reads a glob, or a list of them such as `*.js, *.ts`. One that begins with `!` excludes. */
export function parseInclude(root: string, include = ""): Include {
  const listed = splitList(include);
  const args = listed.filter((glob) => glob.startsWith("!")).map((glob) => `--glob=${glob}`);
  const globs = listed.filter((glob) => !glob.startsWith("!"))
    .flatMap((glob) => listReadings(root, glob));
  const names = globs.map((glob) => glob.slice(glob.lastIndexOf("/") + 1));
  // A type cannot hold a colon, nor the end of braces that were opened in a folder's name.
  const areTypes = names.every((name) => !name.includes(":") && !/^[^{]*\}/.test(name));
  if (areTypes && names.length) {
    args.push(...names.map((name) => `--type-add=included:${name}`), "--type=included");
  }
  const areNames = names.every((name, index) => [name, `**/${name}`].includes(globs[index]));
  return { args, pathGlobs: areTypes && areNames ? undefined : globs };
}

/** Splits at commas outside braces, and at a space before `*.`. Spaces around a part are dropped. */
function splitList(include: string): string[] {
  const globs = [""];
  let depth = 0;
  for (const piece of include.replaceAll(" *.", ",*.").split(/([{},])/)) {
    if (piece === "{") depth++;
    if (piece === "}") depth--;
    if (piece === "," && depth <= 0) globs.push("");
    // `{ts, *.js}` has two commas by now, and an empty alternative would fit other names.
    else if (piece !== "," || !globs.at(-1)!.endsWith(",")) {
      globs[globs.length - 1] += depth > 0 ? piece.trim() : piece;
    }
  }
  return globs.map((glob) => glob.trim()).filter(Boolean);
}

/**
 * What a glob stands for: `.ts` for `*.ts`, a folder for all that is in it, and `[id].ts` also for
 * the file of that very name.
 */
function listReadings(root: string, written: string): string[] {
  const relative = isAbsolute(written) ? toDisplayPath(root, written) : written;
  const glob = relative.replaceAll(sep, "/").replace(/^\.\//, "");
  const literal = glob.replace(/[[\]]/g, "[$&]");
  const isFolder = glob.endsWith("/") || existsSync(`${resolve(root, glob)}/`);
  return [...new Set([glob, literal])].map((each) =>
    isFolder ? `${each.replace(/\/$/, "")}/**` : each.replace(/^\.\w+$/, "*$&")
  );
}

/**
 * The files in `folder` that fit one of the globs, read from the workspace's root or from that folder:
 * in `pkg`, both `pkg/tests/*.py` and `tests/*.py` fit `pkg/tests/a.py`.
 *
 * @param args The search's own rules. Files that they ignore may be among the answer.
 * @returns Absolute paths.
 */
export async function findIncluded(
  searcher: Searcher,
  folder: string,
  globs: readonly string[],
  args: readonly string[],
): Promise<Set<string>> {
  const list = (root: string, path: string) =>
    listWithRipgrep({ ...searcher, root }, [
      "--files",
      ...globs.map((glob) => `--glob=${glob}`),
      ...args,
    ], path);
  const inner = resolve(searcher.root, folder);
  const lists = await Promise.all([
    list(searcher.root, folder),
    inner === searcher.root ? [] : list(inner, "."),
  ]);
  return new Set(lists.flat());
}
