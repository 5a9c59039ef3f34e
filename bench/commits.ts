/**
 * Real commits, taken from git clones by a fixed rule, for benchmarks to replay.
 *
 * @module
 */
import { basename } from "node:path";
import { parseArgs } from "node:util";
import { run } from "../scripts/run.ts";
import { usersPath } from "./users_path.ts";

const MAX_FILES = 10;
const MAX_CHANGED_LINES = 400;
const SOURCE = /\.(c|cc|cpp|cs|go|h|java|[cm]?[jt]sx?|php|py|rb|rs)$/;

/** What a benchmark prints when it was given no clone. */
export const HOW_TO_GIVE_CLONES: string = "Name one or more git clones, as in " +
  "`--repo ../flask --repo ../cobra@adbc881`. Each gives its latest `--commits` commits (40).";

/** Lines `first` up to `first + removed` gave way to `added`. Lines count from 1. */
export interface Hunk {
  first: number;
  removed: number;
  added: string[];
}

/** One file of a commit. */
export interface FileChange {
  path: string;
  /** Missing for a new file. */
  before?: string;
  after: string;
  hunks: Hunk[];
}

/** A commit. */
export interface Commit {
  hash: string;
  files: FileChange[];
}

/** The commits taken from one clone, newest first. */
export interface Corpus {
  name: string;
  commits: Commit[];
}

/** Loads the clones that `--repo PATH[@REVISION]` names, with `--commits` commits of each. */
export async function loadCorpora(args: string[]): Promise<Corpus[]> {
  const { values } = parseArgs({
    args,
    strict: false,
    options: { repo: { type: "string", multiple: true }, commits: { type: "string" } },
  });
  const count = Number(values.commits ?? 40);
  if (!(count >= 1)) throw new RangeError(`--commits is "${values.commits}": expected a count`);
  const corpora = [];
  for (const spec of values.repo ?? []) {
    const [, path, revision] = /^(.+?)(?:@([^@/\\]+))?$/.exec(String(spec))!;
    corpora.push(await loadCorpus(usersPath(path), revision ?? "HEAD", count));
  }
  return corpora;
}

/**
 * Takes the latest commits that an agent could have made with file tools: no merge, at most ten
 * files and 400 lines, one of them source code, and only UTF-8 text that is added or changed.
 */
async function loadCorpus(clone: string, revision: string, count: number): Promise<Corpus> {
  const git = async (...args: string[]) =>
    (await run(["git", "-C", clone, "-c", "core.quotePath=false", ...args])).stdout;
  const head = (await git("rev-parse", "--verify", `${revision}^{commit}`)).trim();
  const log = await git("log", "--no-merges", "--min-parents=1", "--format=%H %P", head);
  const commits: Commit[] = [];
  for (const [, hash, parent] of log.matchAll(/^(\w+) (\w+)/gm)) {
    const patch = await git("diff-tree", "-p", "-U0", "--no-renames", parent, hash);
    const files = parsePatch(patch);
    if (!files) continue;
    const changes = await Promise.all(files.map(async ({ path, isNew, hunks }) => ({
      path,
      before: isNew ? undefined : await git("cat-file", "blob", `${parent}:${path}`),
      after: await git("cat-file", "blob", `${hash}:${path}`),
      hunks,
    })));
    if (changes.some(({ before, after }) => before === "" || /\uFFFD/.test(before + after))) {
      continue;
    }
    if (commits.push({ hash, files: changes }) === count) break;
  }
  return { name: basename(clone).replace(/\.git$/, ""), commits };
}

/** A text's lines, without their endings. */
export function splitLines(text: string): string[] {
  return text.replace(/\n$/, "").split("\n");
}

function parsePatch(patch: string): { path: string; isNew: boolean; hunks: Hunk[] }[] | undefined {
  const unfit = /^(deleted file|old mode|Binary files|\\ No newline|new file mode (?!100644))|\r/m;
  const sections = patch.split(/^diff --git .*\n/m).slice(1);
  if (unfit.test(patch) || /^index \S+ 1[26]0000/m.test(patch)) return undefined;
  const files = sections.map((section) => {
    const [header, ...parts] = section.split(/^(?=@@ )/m);
    const path = /^\+\+\+ b\/([^\t\n]*)/m.exec(header)?.[1] ?? "";
    return { path, isNew: header.startsWith("new file"), hunks: parts.map(parseHunk) };
  });
  const size = files.flatMap(({ hunks }) => hunks)
    .reduce((sum, { removed, added }) => sum + removed + added.length, 0);
  const fits = files.length <= MAX_FILES && size <= MAX_CHANGED_LINES &&
    files.every(({ path }) => path) && files.some(({ path }) => SOURCE.test(path));
  return fits ? files : undefined;
}

function parseHunk(text: string): Hunk {
  const [header, ...lines] = splitLines(text);
  const [, start, count = "1"] = /^@@ -(\d+)(?:,(\d+))?/.exec(header)!;
  const removed = Number(count);
  return {
    first: Number(start) + (removed ? 0 : 1),
    removed,
    added: lines.slice(removed).map((line) => line.slice(1)),
  };
}
