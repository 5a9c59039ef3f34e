/** Finds conflict markers, which git stages and commits without a word. */
import { readFileSync } from "node:fs";
import { readOperation } from "../history/in_progress.ts";
import {
  decodeRaw,
  diskPath,
  literal,
  pathsOf,
  type RawPath,
  showPath,
  statPath,
} from "../paths.ts";
import type { Call } from "../process/call.ts";
import { namePaths } from "../wording.ts";

/** A marker line, in a syntax that both git and JavaScript read. Attributes can lengthen one. */
const MARKER = "^(<{7,} |>{7,} |(<{7}|>{7}|={7})\r?$)";
const PROSE = /\.(md|markdown|mdx|rst|adoc|txt)$/i;
/** Up to this much, reading files is quicker than starting git. */
const QUICK_READ = { files: 50, bytes: 4 * 1024 * 1024 };
/** The paths that one search is given. Windows allows 32,767 characters on a command line. */
const MAX_ARGUMENT_CHARS = 20_000;

/** Which version of some files to search, as arguments of `git grep`. */
type Version = "--cached" | "--no-index" | "HEAD";

/**
 * Says which files have more conflict markers than they have in HEAD.
 *
 * @param source Whether to look at what is staged, or at the files on disk.
 * @param files The changed files. A renamed one is compared with its `oldPath`.
 * @returns One sentence, or none.
 */
export async function describeNewMarkers(
  call: Call,
  source: "index" | "worktree",
  files: readonly { path: RawPath; oldPath?: RawPath | null }[],
): Promise<string[]> {
  const paths = pathsOf(files);
  const found = source === "index"
    ? await findMarkers(call, "--cached", paths)
    : await findMarkers(call, "--no-index", worthSearching(call, paths));
  const marked = files.filter(({ path }) => found.has(path));
  const earlier = await findMarkers(call, "HEAD", marked.map((file) => file.oldPath ?? file.path));
  const places = marked.flatMap(({ path, oldPath }) => {
    const lines = found.get(path)!;
    const before = earlier.get(oldPath ?? path) ?? [];
    return lines.length > before.length ? `${showPath(call.location, path)}:${lines[0]}` : [];
  });
  return places.length > 0 ? [`Conflict markers remain at ${namePaths(places)}.`] : [];
}

/** The files on disk among `paths`. If they are few and small, only those that hold a marker. */
function worthSearching({ location }: Call, paths: RawPath[]): RawPath[] {
  if (paths.length > QUICK_READ.files) return paths;
  try {
    const files = paths.filter((path) => statPath(location, path)?.isFile());
    const bytes = files.reduce((sum, path) => sum + statPath(location, path)!.size, 0);
    if (bytes > QUICK_READ.bytes) return files;
    const marker = new RegExp(MARKER, "m");
    return files.filter((path) => marker.test(readFileSync(diskPath(location, path), "latin1")));
  } catch {
    return paths; // Git may open what this runtime cannot.
  }
}

/** The numbers of the marker lines in each file that has any. */
async function findMarkers(
  call: Call,
  version: Version,
  paths: readonly RawPath[],
): Promise<Map<RawPath, string[]>> {
  const found = new Map<RawPath, string[]>();
  for (const pathspecs of inBatches(paths.map((path) => decodeRaw(literal(path))))) {
    const options = ["-z", "-n", "--only-matching", "--text", "--no-color", "--no-column"];
    // It exits with 1 if nothing is found, and dies if there is no HEAD yet.
    const { stdout } = await call.attempt(
      [
        "grep",
        ...options,
        "--no-recurse-submodules",
        "-E",
        "-e",
        MARKER,
        version,
        "--",
        ...pathspecs,
      ],
      { env: { LC_ALL: "C" } },
    );
    if (stdout.length === 0) continue;
    const isResolving = await readOperation(call) !== null;
    for (const match of stdout.toString("latin1").matchAll(/([^\0]+)\0(\d+)\0([^\n]*)\n/gy)) {
      const [, name = "", line = "", text = ""] = match;
      const path = version === "HEAD" ? name.slice("HEAD:".length) : name;
      // Seven equals signs are also the underline of a heading such as "License".
      if (text.startsWith("=") && (!isResolving || PROSE.test(path))) continue;
      if (!found.has(path)) found.set(path, []);
      found.get(path)!.push(line);
    }
  }
  return found;
}

/** Splits arguments into lists that each fit on a command line. */
function* inBatches(args: readonly string[]): Generator<string[]> {
  let batch: string[] = [];
  let length = 0;
  for (const argument of args) {
    batch.push(argument);
    length += argument.length + 3;
    if (length < MAX_ARGUMENT_CHARS) continue;
    yield batch;
    batch = [];
    length = 0;
  }
  if (batch.length > 0) yield batch;
}
