/**
 * The glob that narrows a search. It only ever narrows: ripgrep's own `--glob` would also bring
 * back what the ignore rules leave out, so that `*` reached `node_modules`.
 *
 * @module
 */
import { isAbsolute, resolve, sep } from "node:path";
import { toDisplayPath } from "../display_path.ts";
import { Refusal } from "../errors.ts";
import { listWithRipgrep, type Searcher } from "./ripgrep.ts";

/** A glob, in the two parts that apply it. */
export interface Include {
  /** ripgrep's arguments for as much of the glob as a file's name decides. */
  args: string[];
  /** The glob, if it also speaks of folders. Then {@linkcode findIncluded} decides. */
  pathGlob?: string;
}

/**
 * Reads a glob. `.ts` also stands for `*.ts`, and `src/` for all that is in it.
 *
 * @throws {Refusal} If it is a list.
 */
export function parseInclude(root: string, include: string | undefined): Include {
  if (!include) return { args: [] };
  if (holdsList(include)) {
    const message = `include is one glob, not the list "${include}". Write it as *.{a,b}.`;
    throw new Refusal("E_BAD_PATTERN", message);
  }
  if (include.startsWith("!")) return { args: [`--glob=${include}`] };
  const relative = isAbsolute(include) ? toDisplayPath(root, include) : include;
  const glob = (sep === "/" ? relative : relative.replaceAll(sep, "/"))
    .replace(/^\.\//, "")
    .replace(/\/$/, "/**")
    .replace(/^\.\w+$/, "*$&");
  const name = glob.slice(glob.lastIndexOf("/") + 1);
  // A type cannot hold a colon, nor the end of braces that were opened in a folder's name.
  const isType = !name.includes(":") && !/^[^{]*\}/.test(name);
  return {
    args: isType ? [`--type-add=included:${name}`, "--type=included"] : [],
    pathGlob: isType && [name, `**/${name}`].includes(glob) ? undefined : glob,
  };
}

/** Whether a comma stands outside braces. */
function holdsList(glob: string): boolean {
  let depth = 0;
  for (const character of glob) {
    if (character === "{") depth++;
    else if (character === "}") depth--;
    else if (character === "," && depth <= 0) return true;
  }
  return false;
}

/**
 * The files in `folder` that fit a glob, read from the workspace's root or from that folder:
 * in `pkg`, both `pkg/tests/*.py` and `tests/*.py` fit `pkg/tests/a.py`.
 *
 * @param args The search's own rules. Files that they ignore may be among the answer.
 * @returns Absolute paths.
 */
export async function findIncluded(
  searcher: Searcher,
  folder: string,
  glob: string,
  args: readonly string[],
): Promise<Set<string>> {
  const list = (root: string, path: string) =>
    listWithRipgrep({ ...searcher, root }, ["--files", `--glob=${glob}`, ...args], path);
  const inner = resolve(searcher.root, folder);
  const lists = await Promise.all([
    list(searcher.root, folder),
    inner === searcher.root ? [] : list(inner, "."),
  ]);
  return new Set(lists.flat());
}
